package transfer

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/repeats"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxRememberedKeys take about 18 MB.
const maxRememberedKeys = 800_000

// A keyLog counts the rows whose key an earlier row had.
type keyLog struct {
	finder  repeats.Finder[keyOrigin]
	repeats int64 // an estimate, once the finder has been halved
}

// A keyOrigin is where and how a file first wrote a key.
type keyOrigin struct {
	line     uint32
	spelling uint32 // as [tabular.Row.Padding] has it
}

// logKey refuses a key that is the same as an earlier one only because it has lost its spaces.
func (r *Reader) logKey(row tabular.Row, key keytype.Key) error {
	textColumns := make([]int, 0, keytype.MaxParts)
	for _, column := range r.keys {
		if column.keyType.Class == keytype.Text {
			textColumns = append(textColumns, column.index)
		}
	}
	origin := keyOrigin{line: uint32(row.Line), spelling: row.Padding(textColumns)}
	log := &r.keyLog
	first, isRepeat := log.finder.Add(route.Digest(r.entryType.Key, key), origin)
	switch {
	case isRepeat && first.spelling != origin.spelling:
		return &fieldtext.MemberError{Name: r.Key, Err: fmt.Errorf(
			"the key %s differs from the key %s only in the spaces around it: pass --no-trim to keep both, or correct one",
			r.entryType.Key.Quote(key), r.table.Where(int(first.line)))}
	case isRepeat:
		log.repeats += log.finder.OneIn()
	case log.finder.Len() > maxRememberedKeys:
		log.finder.Halve()
	}
	return nil
}
