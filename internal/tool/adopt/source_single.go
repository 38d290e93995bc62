package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// bitmapPage is the bytes of a bitmap that are read at a time.
const bitmapPage = 4 << 10

// A singleKey is a source that is one Redis key, whose elements are the entries.
type singleKey struct {
	*Job
	key       string
	redisType string // the reply of TYPE
}

// scanCommands has the command that reads each Redis type whose elements have names.
var scanCommands = map[string]string{"hash": "hscan", "set": "sscan", "zset": "zscan"}

func (j *Job) newSingleKey(ctx context.Context, key string) (source, error) {
	redisType := wire.Plain("type", key)
	head := wire.Plain("getrange", key, 0, 3)
	if err := j.doAnyType(ctx, redisType, head); err != nil {
		return nil, err
	}
	s := singleKey{Job: j, key: key, redisType: redisType.Text()}
	if err := s.checkSuits(head.Text()); err != nil {
		return nil, err
	}
	return s, nil
}

// checkSuits refuses a key that cannot go into the collection. The head is a string's first four bytes.
func (s singleKey) checkSuits(head string) error {
	what := fmt.Sprintf("the %s %q", s.redisType, s.key)
	record := s.entryType.Record
	switch {
	case s.redisType == "none":
		return fmt.Errorf("%w: there is no key %q; for many keys, write a pattern with a *", fault.ErrNotFound, s.key)
	case s.owns(s.key):
		return fmt.Errorf("%w: %q is a key of the collection itself", ErrWrongSource, s.key)
	case s.redisType == "string" && s.holdsBytes():
		return nil
	case head == "HYLL":
		return fmt.Errorf("%w: %q is a HyperLogLog, which does not keep its members", ErrWrongSource, s.key)
	case s.redisType == "list" && !s.appends():
		return s.wrongSource(what, "use a list")
	case s.redisType != "list" && s.appends():
		return s.wrongSource(what, "name a LIST")
	case (s.redisType == "set" || s.redisType == "string") && !s.keysOnly() && !s.holdsFlags():
		return s.wrongSource(what, "use a set or a bitmap, or for a key each write a pattern with a *")
	case s.redisType == "string" && !s.entryType.Key.IsInteger():
		return fmt.Errorf("%w: %q is read as a bitmap, which needs a collection with integer keys", ErrWrongSource, s.key)
	case s.redisType == "zset" && !s.keysOnly() && (record == nil || len(record.Fields) > 1):
		return s.wrongSource(what, "use a ranking, or a value that is one number")
	case s.redisType != "list" && s.redisType != "string" && scanCommands[s.redisType] == "":
		return s.wrongSource(what, "name a HASH, a SET, a ZSET, a LIST or a bitmap")
	}
	return nil
}

func (s singleKey) probe(keyText string) []*wire.Command {
	switch s.redisType {
	case "hash":
		return []*wire.Command{wire.Plain("hexists", s.key, keyText)}
	case "set":
		return []*wire.Command{wire.Plain("sismember", s.key, keyText)}
	case "zset":
		return []*wire.Command{wire.Plain("zmscore", s.key, keyText)}
	}
	return nil
}

func (s singleKey) read(ctx context.Context, memory *int64, visit visitor) error {
	expiry := wire.Plain("pexpiretime", s.key)
	if err := s.client.Do(ctx, expiry); err != nil {
		return err
	}
	if err := s.addMemory(ctx, memory, s.key); err != nil {
		return err
	}
	deadline := expiry.Int()
	if deadline == missing {
		return fmt.Errorf("%w: the key %q is gone", fault.ErrNotFound, s.key)
	}
	return s.readElements(ctx, func(items []item) error {
		for i := range items {
			it := &items[i]
			it.name = s.key
			if deadline > 0 && (it.Deadline == 0 || it.Deadline > deadline) {
				it.Deadline = deadline // no element outlives its key
			}
		}
		return visit(items)
	})
}

func (s singleKey) readElements(ctx context.Context, visit visitor) error {
	switch {
	case s.redisType == "list":
		return s.readList(ctx, visit)
	case s.redisType == "string" && s.holdsBytes():
		return s.readBlob(ctx, visit)
	case s.redisType == "string":
		return s.readBits(ctx, visit)
	}
	return s.readScan(ctx, visit)
}

// readBlob yields the whole string as one item, whose bytes are left to be streamed.
func (s singleKey) readBlob(ctx context.Context, visit visitor) error {
	length := wire.Plain("strlen", s.key)
	if err := s.client.Do(ctx, length); err != nil {
		return err
	}
	return visit([]item{{keyText: s.key, streamed: length.Int()}})
}

// setFlag is the record of a flag that is true.
var setFlag = []byte{0x80}

// member returns the item for an element that has no value. In a collection of flags it sets its flag.
func (s singleKey) member(text string) item {
	it := item{element: text, keyText: text}
	it.Value = []byte{}
	if s.holdsFlags() {
		it.Value = setFlag
	}
	return it
}

// readScan yields each element once.
func (s singleKey) readScan(ctx context.Context, visit visitor) (err error) {
	var seen wire.Seen
	scanErr := s.client.ScanElements(ctx, scanCommands[s.redisType], s.key, func(texts []string) bool {
		items := s.scannedItems(texts, &seen)
		err = s.fieldDeadlines(ctx, items)
		if err == nil {
			err = visit(items)
		}
		return err == nil
	})
	return cmp.Or(err, scanErr)
}

// scannedItems reads the new elements in one page of a scan. A HASH and a ZSET give each name followed by
// its value.
func (s singleKey) scannedItems(texts []string, seen *wire.Seen) []item {
	textsPerElement := 2
	if s.redisType == "set" {
		textsPerElement = 1
	}
	items := make([]item, 0, len(texts))
	for element := range slices.Chunk(texts, textsPerElement) {
		if !seen.Add(element[0]) {
			continue
		}
		it := s.member(element[0])
		switch {
		case s.redisType == "hash":
			it.Value, it.misfit = s.records.fromText(element[1])
		case s.redisType == "zset" && !s.holdsFlags():
			it.Value, it.misfit = s.records.fromText(plainScore(element[1]))
		}
		items = append(items, it)
	}
	return items
}

// plainScore rewrites a score, which a server may give as 1e+15 or 0.10000000000000001.
func plainScore(text string) string {
	if !strings.ContainsAny(text, ".e") {
		return text
	}
	score, _ := strconv.ParseFloat(text, 64) // The server printed it from a double.
	return strconv.FormatFloat(score, 'f', -1, 64)
}

// fieldDeadlines reads when each field of a HASH expires, if the server supports that.
func (s singleKey) fieldDeadlines(ctx context.Context, items []item) error {
	if s.redisType != "hash" || len(items) == 0 {
		return nil
	}
	deadlines := wire.Plain("hpexpiretime", s.key, "fields", len(items))
	for i := range items {
		deadlines.Add(items[i].element)
	}
	err := s.client.DoOptional(ctx, deadlines)
	for i := range items {
		items[i].Deadline = max(0, deadlines.IntAt(i))
	}
	return err
}

func (s singleKey) readList(ctx context.Context, visit visitor) error {
	for first := 0; ; first += pageItems {
		page := wire.Plain("lrange", s.key, first, first+pageItems-1)
		if err := s.client.Do(ctx, page); err != nil || page.Len() == 0 {
			return err
		}
		items := make([]item, page.Len())
		for i, text := range page.Texts() {
			items[i].element = strconv.Itoa(first + i)
			items[i].Value, items[i].misfit = s.records.fromText(text)
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}

func (s singleKey) readBits(ctx context.Context, visit visitor) error {
	for first := int64(0); ; first += bitmapPage {
		page := wire.Plain("getrange", s.key, first, first+bitmapPage-1)
		if err := s.client.Do(ctx, page); err != nil || page.Text() == "" {
			return err
		}
		var items []item
		for i, b := range wire.Bytes(page.Text()) {
			firstID := 8 * (first + int64(i))
			for bit := range int64(8) {
				if b&(0x80>>bit) != 0 {
					items = append(items, s.member(strconv.FormatInt(firstID+bit, 10)))
				}
			}
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}
