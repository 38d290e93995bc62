package templates

import (
	"bytes"
	"regexp"
	"slices"
)

var importBlock = regexp.MustCompile(`(?m)^import \(\n((?:\t.*\n)+)\)`)

// groupImports sets the standard library apart, which jennifer does not. An editor that runs
// goimports would otherwise change the file, and "shardgen check" would call it edited.
func groupImports(source []byte) []byte {
	at := importBlock.FindSubmatchIndex(source)
	if at == nil {
		return source
	}
	var standard, other []byte
	for line := range bytes.Lines(source[at[2]:at[3]]) {
		if bytes.ContainsRune(line, '.') {
			other = append(other, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if len(standard) > 0 && len(other) > 0 {
		standard = append(standard, '\n')
	}
	return slices.Concat(source[:at[2]], standard, other, source[at[3]:])
}
