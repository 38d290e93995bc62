package source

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

// A Single is a source that is one Redis key, whose elements are the entries.
type Single struct {
	reader *Reader
	Name   string
	Type   Type // None for a source that is empty
	IsHLL  bool // the key is a string that holds a HyperLogLog
}

// scanCommands has the command that reads each Redis type whose elements have names.
var scanCommands = map[Type]string{Hash: "hscan", Set: "sscan", ZSet: "zscan", None: "", String: "", List: ""}

// Single returns the source that one Redis key is, whatever its type.
func (r *Reader) Single(ctx context.Context, name string) (Single, error) {
	redisType := wire.Plain("type", name)
	head := wire.Plain("getrange", name, 0, 3)
	err := r.doAnyType(ctx, redisType, head)
	return Single{reader: r, Name: name, Type: Type(redisType.Text()), IsHLL: head.Text() == "HYLL"}, err
}

// Check returns the error for a key that is absent, or whose elements cannot be read.
func (s Single) Check() error {
	switch {
	case s.Type == None:
		return fmt.Errorf("%w: there is no key %q; for many keys, write a pattern with a *", fault.ErrNotFound, s.Name)
	case s.reader.IsOwn(s.Name):
		return fmt.Errorf("%w: %q is a key of the collection itself", ErrWrongSource, s.Name)
	case s.IsHLL && !s.reader.Streams:
		return fmt.Errorf("%w: %q is a HyperLogLog, which does not keep its members", ErrWrongSource, s.Name)
	case s.Type != List && s.Type != String && scanCommands[s.Type] == "":
		return fmt.Errorf("%w: the type of %q is %s; name a HASH, a SET, a ZSET, a LIST or a bitmap", ErrWrongSource, s.Name, s.Type)
	}
	return nil
}

// Probe is that of [Source].
func (s Single) Probe(keyText string) []*wire.Command {
	switch s.Type {
	case Hash:
		return []*wire.Command{wire.Plain("hexists", s.Name, keyText)}
	case Set:
		return []*wire.Command{wire.Plain("sismember", s.Name, keyText)}
	case ZSet:
		return []*wire.Command{wire.Plain("zmscore", s.Name, keyText)}
	case None, String, List:
	}
	return nil
}

// Read is that of [Source].
func (s Single) Read(ctx context.Context, memory *int64, visit Visitor) error {
	if s.Type == None {
		return nil
	}
	expiry := wire.Plain("pexpiretime", s.Name)
	if err := s.reader.client.Do(ctx, expiry); err != nil {
		return err
	}
	if err := s.reader.addMemory(ctx, memory, s.Name); err != nil {
		return err
	}
	deadline := expiry.Int()
	if deadline == missing {
		return fmt.Errorf("%w: the key %q is gone", fault.ErrNotFound, s.Name)
	}
	return s.readElements(ctx, func(items []Item) error {
		for i := range items {
			items[i].Name = s.Name
			items[i].Deadline = earlier(items[i].Deadline, max(0, deadline)) // No element outlives its key.
		}
		return visit(items)
	})
}

func (s Single) readElements(ctx context.Context, visit Visitor) error {
	switch {
	case s.Type == List:
		return s.readList(ctx, visit)
	case s.Type == String && s.reader.Streams:
		return s.readLength(ctx, visit)
	case s.Type == String:
		return s.readBits(ctx, visit)
	}
	return s.readScan(ctx, visit)
}

// readLength yields the whole string as one item, whose bytes are left to be streamed.
func (s Single) readLength(ctx context.Context, visit Visitor) error {
	length := SizeOf(s.Name, String)
	if err := s.reader.client.Do(ctx, length); err != nil {
		return err
	}
	return visit([]Item{{KeyText: s.Name, Value: Value{Type: String, Unread: true, Size: length.Int()}}})
}

// member returns the item for an element that has no value.
func member(text string) Item { return Item{Element: text, KeyText: text, Value: Value{Type: None}} }

// readScan yields each element once.
func (s Single) readScan(ctx context.Context, visit Visitor) (err error) {
	var seen wire.Seen
	scanErr := s.reader.client.ScanElements(ctx, scanCommands[s.Type], s.Name, func(texts []string) bool {
		items := s.scannedItems(texts, &seen)
		err = s.readDeadlines(ctx, items)
		if err == nil {
			err = visit(items)
		}
		return err == nil
	})
	return cmp.Or(err, scanErr)
}

// scannedItems reads the new elements in one page of a scan. A HASH and a ZSET give each name followed by
// its value.
func (s Single) scannedItems(texts []string, seen *wire.Seen) []Item {
	textsPerElement := 2
	if s.Type == Set {
		textsPerElement = 1
	}
	items := make([]Item, 0, len(texts))
	for element := range slices.Chunk(texts, textsPerElement) {
		if !seen.Add(element[0]) {
			continue
		}
		it := member(element[0])
		switch {
		case s.Type == Hash:
			it.Value = Value{Type: String, Text: element[1]}
		case s.Type == ZSet && !s.reader.NoScores:
			it.Value = Value{Type: String, Text: plainScore(element[1])}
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

// readDeadlines reads when each field of a HASH expires.
func (s Single) readDeadlines(ctx context.Context, items []Item) error {
	if s.Type != Hash || len(items) == 0 {
		return nil
	}
	fields := make([]string, len(items))
	for i := range items {
		fields[i] = items[i].Element
	}
	deadlines := fieldDeadlines(s.Name, fields)
	err := s.reader.askFieldDeadlines(ctx, deadlines)
	for i := range items {
		items[i].Deadline = max(0, deadlines.IntAt(i))
	}
	return err
}

func (s Single) readList(ctx context.Context, visit Visitor) error {
	for first := 0; ; first += PageItems {
		page := wire.Plain("lrange", s.Name, first, first+PageItems-1)
		if err := s.reader.client.Do(ctx, page); err != nil || page.Len() == 0 {
			return err
		}
		items := make([]Item, page.Len())
		for i, text := range page.Texts() {
			items[i] = Item{Element: strconv.Itoa(first + i), Value: Value{Type: String, Text: text}}
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}

func (s Single) readBits(ctx context.Context, visit Visitor) error {
	for first := int64(0); ; first += bitmapPage {
		page := wire.Plain("getrange", s.Name, first, first+bitmapPage-1)
		if err := s.reader.client.Do(ctx, page); err != nil || page.Text() == "" {
			return err
		}
		var items []Item
		for i, b := range wire.Bytes(page.Text()) {
			firstID := 8 * (first + int64(i))
			for bit := range int64(8) {
				if b&(0x80>>bit) != 0 {
					items = append(items, member(strconv.FormatInt(firstID+bit, 10)))
				}
			}
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}
