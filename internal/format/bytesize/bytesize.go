// Package bytesize reads a number of bytes that is written with a unit, as a schema and the command line both take it.
package bytesize

import (
	"regexp"
	"strconv"
	"strings"
)

var withUnit = regexp.MustCompile(`^([1-9][0-9]{0,8}) ?([KMG])iB$`)

// Parse reads a size such as 4KiB, 256MiB or 2 GiB, and reports false for any other text.
func Parse(text string) (int64, bool) {
	m := withUnit.FindStringSubmatch(text)
	if m == nil {
		return 0, false
	}
	count, _ := strconv.ParseInt(m[1], 10, 64) // It has at most nine digits.
	return count << (10 * (1 + strings.Index("KMG", m[2]))), true
}
