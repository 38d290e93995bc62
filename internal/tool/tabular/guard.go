package tabular

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A spreadsheet runs a cell that starts with one of these. Some spreadsheets also run the
// full-width characters.
const formulaStarts = "=+-@＝＋－＠"

// Guard returns the CSV cell for a text, from which [Unguard] recovers the text. Text that a spreadsheet
// would run gets an apostrophe before it. Text that a file would not preserve, or that could control a
// terminal, is also quoted as in Go. Other text is unchanged, including most that starts with an apostrophe.
func Guard(text string) string {
	switch {
	case needsQuoting(text):
		return "'" + strconv.Quote(text)
	case needsApostrophe(text):
		return "'" + text
	}
	return text
}

// GuardedEmpty is the cell for empty text where an empty cell would mean that the value is absent.
const GuardedEmpty = `'""`

// GuardPresent is like [Guard] for text that is present even when it is empty.
func GuardPresent(text string) string {
	if text == "" {
		return GuardedEmpty
	}
	return Guard(text)
}

// Unguard undoes [Guard] and [GuardPresent].
func Unguard(cell string) string {
	rest, guarded := strings.CutPrefix(cell, "'")
	switch {
	case !guarded:
		return cell
	case needsApostrophe(rest):
		return rest
	case strings.HasPrefix(rest, `"`):
		if text, err := strconv.Unquote(rest); err == nil && (text == "" || needsQuoting(text)) {
			return text
		}
	}
	return cell
}

func needsApostrophe(text string) bool {
	bare := strings.TrimLeft(text, "'")
	first, _ := utf8.DecodeRuneInString(bare)
	return strings.ContainsRune(formulaStarts, first) || first == '"' && bare != text
}

func needsQuoting(text string) bool {
	return text != strings.TrimSpace(text) || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}
