package fieldtext

import (
	"fmt"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A timeCoder counts the times that are finer than their field's unit. The zero time is a blank cell,
// and null in JSON.
type timeCoder struct{}

func (timeCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (timeCoder) blankRule(*layout.Field) blankRule { return alwaysZero }

func (timeCoder) isText() bool { return false }

func (timeCoder) describe(f *layout.Field) string {
	first := layout.TimeOf(1, f.Tick(), f.Min)
	last := layout.TimeOf(1, f.Tick(), f.Max)
	return fmt.Sprintf("time in %s, %d to %d", f.Unit, first.Year(), last.Year())
}

func (timeCoder) learn(spelling *tabular.Spelling, text string) { spelling.LearnTime(text) }

func (timeCoder) read(r *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error) {
	t, err := spelling.Time(cell.Text)
	if err != nil {
		return "", err
	}
	if !t.Truncate(r.Tick()).Equal(t) {
		r.rounded++
	}
	return t.Format(time.RFC3339Nano), nil
}

func (timeCoder) fromRedis(cell tabular.Member) tabular.Member {
	cell.Text = fromUnix(cell.Text)
	return cell
}

func (timeCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return appendStringOrNull(dst, text)
}

func (timeCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	return tabular.Guard(text)
}

// fromUnix rewrites a Unix time, and leaves other text unchanged. It tells seconds from milliseconds
// by size, which is unambiguous from 1973 to 2286.
func fromUnix(text string) string {
	switch n, _ := strconv.ParseInt(text, 10, 64); {
	case text == "0":
		return ""
	case 1e8 <= n && n < 1e10:
		return time.Unix(n, 0).UTC().Format(time.RFC3339)
	case 1e11 <= n && n < 1e13:
		return time.UnixMilli(n).UTC().Format(time.RFC3339Nano)
	}
	return text
}
