package infer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
)

// These bound the items that are kept, to learn a codebook from. A scan gives them in no useful order.
const (
	maxKeptBytes = 24 << 20
	maxKeptItems = 100_000
)

// A keysStudy is what has been seen of a source in Redis.
type keysStudy struct {
	*KeysReader
	skew      time.Duration // by which the server's clock is ahead
	single    source.Type   // of the one Redis key that the source is, or None for a pattern
	types     []*typeStudy  // one for each type, since a pattern may match keys that are no entries
	read      int64
	keptBytes int
}

// A typeStudy is what has been seen of the items that have one Redis type.
type typeStudy struct {
	*study
	redisType source.Type
	entries   int64
	examples  []string // the names of the first few
	refusal   error    // why they can become no collection

	key       []*column       // one for each part
	separated string          // the name of the first item whose key holds the separator that the pattern ends in
	plain     int64           // the items whose key does not
	value     *column         // of strings
	hash      *record         // of HASHes
	items     *list           // of LISTs or SETs
	agreement map[string]uint // by member, a bit for each part of the key that it has always repeated
	expiry    expiry
	kept      []source.Item
}

// maxExamples is the most keys of another type that a guess leaves out by name.
const maxExamples = 5

func (k *KeysReader) newStudy(ctx context.Context, single source.Type) *keysStudy {
	return &keysStudy{KeysReader: k, skew: k.skew(ctx), single: single}
}

func (s *keysStudy) studyOf(redisType source.Type) *typeStudy {
	for _, t := range s.types {
		if t.redisType == redisType {
			return t
		}
	}
	t := &typeStudy{redisType: redisType, agreement: map[string]uint{}, study: &study{
		notation: notation{spelling: tabular.Spelling{DecimalMark: tabular.Point, Dates: s.Dates}, learnsNothing: true},
		live:     true,
		start:    place{key: s.From},
		describe: func(at place) string { return tabular.Brief(strconv.Quote(at.key)) },
		warnings: []string{},
	}}
	for range max(1, len(s.keyType.Parts())) {
		t.key = append(t.key, t.newColumn("key", 0))
	}
	t.value = t.newColumn("value", wholeValue)
	t.hash = t.newRecord("", 0)
	t.items = t.newList("value", 0)
	s.types = append(s.types, t)
	return t
}

func (s *keysStudy) addPage(items []source.Item) error {
	for i := range items {
		it := &items[i]
		if it.Stray || errors.Is(it.Err, source.ErrChanged) {
			continue
		}
		t := s.studyOf(it.Type)
		t.entries++
		t.at = place{key: it.Name}
		if len(t.examples) <= maxExamples {
			t.examples = append(t.examples, it.Name)
		}
		if t.refusal != nil {
			continue
		}
		if err := s.add(t, it); err != nil {
			t.refusal = fmt.Errorf("%s: %s", t.describe(t.at), tabular.Brief(err.Error()))
		}
	}
	s.read += int64(len(items))
	if s.Progress != nil {
		s.Progress(s.read)
	}
	return nil
}

func (s *keysStudy) add(t *typeStudy, it *source.Item) error {
	if err := checkReadable(it); err != nil {
		return err
	}
	parts, err := s.addKey(t, it)
	if err != nil {
		return err
	}
	t.expiry.add(it.Value, time.Now().Add(s.skew))
	s.keep(t, it)
	switch it.Type {
	case source.String:
		t.value.add(cellOf(it.Text))
		if r := t.value.object; r != nil { // If this string is not its latest object, the strings are no records.
			t.compareWithKey(r.latest, parts)
		}
	case source.Hash:
		members := it.Members()
		t.hash.add(members)
		t.compareWithKey(members, parts)
		if t.hash.irregular != "" {
			return fmt.Errorf("these hashes are no records, since %s", t.hash.irregular)
		}
	case source.List, source.Set:
		cells := make([]tabular.Member, len(it.Items))
		for i, text := range it.Items {
			cells[i] = cellOf(text)
		}
		t.items.add(cells)
	case source.None, source.ZSet:
	}
	return nil
}

func checkReadable(it *source.Item) error {
	switch {
	case it.Err != nil:
		return it.Err
	case it.Type == source.String && max(it.Size, int64(len(it.Text))) > LongestSource:
		return errors.New("the value is too long for a map, and a blob would save no memory")
	case !it.Unread:
		return nil
	case it.Type == source.Hash || it.Type == source.List || it.Type == source.Set:
		return fmt.Errorf("a %s of %d elements is too long for one entry; it can be a source by itself", it.Type, it.Size)
	}
	return fmt.Errorf("no kind holds a %s for each key", it.Type)
}

// addKey returns the text of each part of an item's key.
func (s *keysStudy) addKey(t *typeStudy, it *source.Item) (parts []string, err error) {
	if s.single == source.List {
		return nil, nil
	}
	key, err := s.pattern.Keys.Parse(it.KeyText)
	if err != nil {
		return nil, fmt.Errorf("the key is %w", err)
	}
	values := []keytype.Key{key}
	if s.keyType.IsComposite() {
		values, _ = s.keyType.Split(nil, key) // The key came from Parse.
	}
	for i, value := range values {
		t.key[i].add(tabular.Member{Text: value.Text})
		parts = append(parts, value.Text)
	}
	switch {
	case !s.pattern.HasKey || !strings.HasSuffix(s.pattern.Prefix(), ":"):
	case !strings.Contains(parts[len(parts)-1], ":"):
		t.plain++
	case t.separated == "":
		t.separated = it.Name
	}
	return parts, nil
}

// cellOf takes a string that is a JSON object or array for that.
func cellOf(text string) tabular.Member {
	kind := tabular.Cell
	switch trimmed := strings.TrimLeft(text, " \t\r\n"); {
	case strings.HasPrefix(trimmed, "{"):
		kind = tabular.Object
	case strings.HasPrefix(trimmed, "["):
		kind = tabular.Array
	}
	if kind != tabular.Cell && (!utf8.ValidString(text) || !json.Valid(wire.Bytes(text))) {
		kind = tabular.Cell
	}
	return tabular.Member{Text: text, Kind: kind}
}

// compareWithKey keeps, of the first entry's members, those that repeat the same part of the key in every entry.
func (t *typeStudy) compareWithKey(members []tabular.Member, parts []string) {
	here := map[string]uint{}
	for _, m := range members {
		for i, part := range parts {
			if m.Text == part && part != "" {
				here[m.Name] |= 1 << i
			}
		}
	}
	if t.entries == 1 {
		t.agreement = here
	}
	for name, bits := range t.agreement {
		t.agreement[name] = bits & here[name]
	}
}

func (s *keysStudy) keep(t *typeStudy, it *source.Item) {
	if s.keptBytes >= maxKeptBytes || len(t.kept) == maxKeptItems {
		return
	}
	t.kept = append(t.kept, *it)
	s.keptBytes += len(it.Name) + len(it.Text)
	for _, texts := range [][]string{it.Fields, it.Items} {
		const header = 16 // of a string
		for _, text := range texts {
			s.keptBytes += header + len(text)
		}
	}
}
