package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/bytesize"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// readBytes reads a number of bytes, such as 200 or 4KiB, and leaves it to the caller to refuse one
// above most. It returns 0 after a problem.
func readBytes(n *source.Node, what string, least, most int64) int64 {
	if size, ok := bytesize.Parse(n.Text); ok {
		return size
	}
	if strings.HasSuffix(strings.ToUpper(n.Text), "B") {
		n.Errorf("%s must be a whole number of bytes, KiB, MiB or GiB, written like 200 or 4KiB, not %s", what, source.Quote(n.Text))
		return 0
	}
	if size, _ := strconv.ParseInt(strings.ReplaceAll(n.Text, "_", ""), 10, 64); size > most {
		return size
	}
	size, _ := n.Int(what, least, most)
	return size
}

// readSize reads the size of a field. It returns 0 after a problem.
func readSize(n *source.Node, what string) int64 {
	size := readBytes(n, what, 1, maxFieldSize)
	if size > maxFieldSize {
		n.Errorf("%s is %d bytes, and the limit is %d; larger values belong in a blob", what, size, maxFieldSize)
		return 0
	}
	return size
}

// readSizeWithin returns 0 for a size that is absent or wrong. The bound least must not pass 1KiB,
// and most must be a whole number of MiB.
func readSizeWithin(n *source.Node, what string, least, most int64) int64 {
	if n == nil {
		return 0
	}
	size := readBytes(n, what, least, most)
	if size <= most {
		return size
	}
	limit := fmt.Sprint(most>>20, "MiB")
	if most%(1<<30) == 0 {
		limit = fmt.Sprint(most>>30, "GiB")
	}
	n.Errorf("%s must be at most %s, not %.40s", what, limit, n.Text)
	return 0
}
