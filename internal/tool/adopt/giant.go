package adopt

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// bitmapPage is the bytes of a bitmap that are read at a time.
const bitmapPage = 4 << 10

// giant is a source that is one key, whose elements are the entries.
type giant struct {
	*Job
	key  string
	kind string // as TYPE says it
}

func (j *Job) newGiant(ctx context.Context, key string) (source, error) {
	kind, head := wire.Plain("type", key), wire.Plain("getrange", key, 0, 3)
	if err := j.do(ctx, []*wire.Command{kind, head}); err != nil {
		return nil, err
	}
	g, into := giant{j, key, kind.Text()}, j.form.Kind
	what := fmt.Sprintf("the %s %q", g.kind, key)
	switch {
	case g.kind == "none":
		return nil, fmt.Errorf("%w: there is no key %q; for many keys, write a pattern with a *", fault.ErrNotFound, key)
	case j.owns(key):
		return nil, fmt.Errorf("%w: %q is a key of the collection itself", ErrWrongSource, key)
	case g.kind == "string" && into == layout.Blob:
	case head.Text() == "HYLL":
		return nil, fmt.Errorf("%w: %q is a HyperLogLog, which does not keep its members", ErrWrongSource, key)
	case g.kind == "list" && into != layout.List:
		return nil, j.wrongSource(what, "use a list")
	case g.kind != "list" && into == layout.List:
		return nil, j.wrongSource(what, "name a LIST")
	case (g.kind == "set" || g.kind == "string") && !j.keysOnly() && into != layout.Bitmap:
		return nil, j.wrongSource(what, "use a set or a bitmap, or for a key each write a pattern with a *")
	case g.kind == "string" && !j.form.Key.IsInteger():
		return nil, fmt.Errorf("%w: %q is read as a bitmap, which needs a collection with integer keys", ErrWrongSource, key)
	case g.kind == "zset" && !j.keysOnly() && (j.form.Record == nil || len(j.form.Record.Fields) > 1):
		return nil, j.wrongSource(what, "use a ranking, or a value that is one number")
	case g.kind != "list" && g.kind != "string" && scans[g.kind] == "":
		return nil, j.wrongSource(what, "name a HASH, a SET, a ZSET, a LIST or a bitmap")
	}
	return g, nil
}

var scans = map[string]string{"hash": "hscan", "set": "sscan", "zset": "zscan"}

func (g giant) probe(keyText string) []*wire.Command {
	switch g.kind {
	case "hash":
		return []*wire.Command{wire.Plain("hexists", g.key, keyText)}
	case "set":
		return []*wire.Command{wire.Plain("sismember", g.key, keyText)}
	case "zset":
		return []*wire.Command{wire.Plain("zmscore", g.key, keyText)}
	}
	return nil
}

func (g giant) read(ctx context.Context, bytes *int64, visit func([]item) error) error {
	deadline := wire.Plain("pexpiretime", g.key)
	if err := cmp.Or(g.client.Do(ctx, deadline), g.weigh(ctx, bytes, g.key)); err != nil {
		return err
	}
	if deadline.Int() == missing {
		return fmt.Errorf("%w: the key %q is gone", fault.ErrNotFound, g.key)
	}
	stamp := func(items []item) error {
		for i := range items {
			it := &items[i]
			if it.name = g.key; deadline.Int() > 0 {
				it.Deadline = min(deadline.Int(), cmp.Or(it.Deadline, deadline.Int()))
			}
		}
		return visit(items)
	}
	switch {
	case g.kind == "list":
		return g.readList(ctx, stamp)
	case g.kind == "string" && g.form.Kind == layout.Blob:
		length := wire.Plain("strlen", g.key)
		if err := g.client.Do(ctx, length); err != nil {
			return err
		}
		return stamp([]item{{keyText: g.key, streamed: length.Int()}})
	case g.kind == "string":
		return g.readBits(ctx, stamp)
	}
	return g.readScan(ctx, stamp)
}

// member is an element that has no value. In a bitmap it is a bit that is set.
func (g giant) member(text string) item {
	it := item{element: text, keyText: text}
	if it.Value = []byte{}; g.form.Kind == layout.Bitmap {
		it.Value = setBit
	}
	return it
}

var setBit = []byte{0x80}

func (g giant) readScan(ctx context.Context, visit func([]item) error) error {
	for cursor := ""; cursor != "0"; {
		scan := wire.Plain(scans[g.kind], g.key, cmp.Or(cursor, "0"), "count", pageItems)
		if err := g.client.Do(ctx, scan); err != nil {
			return err
		}
		cursor, _ = scan.TextAt(0)
		texts := scan.At(1).Texts()
		items := make([]item, 0, len(texts))
		for i := 0; i < len(texts); i++ {
			it := g.member(texts[i])
			if g.kind != "set" {
				i++
			}
			if g.kind == "hash" {
				it.Value, it.misfit = g.records.fromText(texts[i])
			} else if g.kind == "zset" && g.form.Kind != layout.Bitmap {
				it.Value, it.misfit = g.records.fromText(plainScore(texts[i]))
			}
			items = append(items, it)
		}
		if err := g.fieldDeadlines(ctx, items); err != nil {
			return err
		}
		if err := visit(items); err != nil {
			return err
		}
	}
	return nil
}

// plainScore rewrites a score, which a server may give as 1e+15 or 0.10000000000000001.
func plainScore(text string) string {
	if !strings.ContainsAny(text, ".e") {
		return text
	}
	score, _ := strconv.ParseFloat(text, 64) // The server printed it from a double.
	return strconv.FormatFloat(score, 'f', -1, 64)
}

// fieldDeadlines reads when each field of a HASH expires, on a server that has such a thing.
func (g giant) fieldDeadlines(ctx context.Context, items []item) error {
	if g.kind != "hash" || len(items) == 0 {
		return nil
	}
	deadlines := wire.Plain("hpexpiretime", g.key, "fields", len(items))
	for i := range items {
		deadlines.Add(items[i].element)
	}
	err := g.client.Do(ctx, deadlines)
	for i := range items {
		items[i].Deadline = max(0, deadlines.IntAt(i))
	}
	return unlessDenied(err)
}

func (g giant) readList(ctx context.Context, visit func([]item) error) error {
	for first := 0; ; first += pageItems {
		page := wire.Plain("lrange", g.key, first, first+pageItems-1)
		if err := g.client.Do(ctx, page); err != nil || page.Len() == 0 {
			return err
		}
		items := make([]item, page.Len())
		for i, text := range page.Texts() {
			items[i].element = strconv.Itoa(first + i)
			items[i].Value, items[i].misfit = g.records.fromText(text)
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}

func (g giant) readBits(ctx context.Context, visit func([]item) error) error {
	for first := int64(0); ; first += bitmapPage {
		page := wire.Plain("getrange", g.key, first, first+bitmapPage-1)
		if err := g.client.Do(ctx, page); err != nil || page.Text() == "" {
			return err
		}
		var items []item
		for i, b := range wire.Bytes(page.Text()) {
			for id := 8 * (first + int64(i)); b != 0; id, b = id+1, b<<1 {
				if b&0x80 != 0 {
					items = append(items, g.member(strconv.FormatInt(id, 10)))
				}
			}
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}
