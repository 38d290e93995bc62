package schema

import (
	"fmt"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// initialisms are the words that Go writes in capitals. Adding one would rename users' fields.
var initialisms = map[string]bool{
	"api": true, "cpu": true, "dns": true, "html": true, "http": true, "https": true, "id": true, "ip": true,
	"json": true, "sql": true, "tcp": true, "tls": true, "ttl": true, "udp": true, "uid": true, "uri": true,
	"url": true, "utc": true, "uuid": true, "xml": true,
}

// separates reports whether r cannot appear in a Go name of the user's, and so ends a word.
func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// words splits text, after joining accents to their letters.
func words(text string) []string { return strings.FieldsFunc(norm.NFC.String(text), separates) }

func capitalize(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// exported turns user_id into UserID.
func exported(name string) string {
	parts := words(name)
	for i, part := range parts {
		if initialisms[part] {
			parts[i] = strings.ToUpper(part)
		} else {
			parts[i] = capitalize(part)
		}
	}
	return strings.Join(parts, "")
}

// labelName turns "New York" into NewYork. Unlike a field, the label id is not an initialism.
func labelName(label string) string {
	parts := words(label)
	for i, part := range parts {
		parts[i] = capitalize(part)
	}
	return strings.Join(parts, "")
}

// whyInvalidName says why a declaration cannot have this name, and is empty when it can.
func whyInvalidName(name string) string {
	forbidden := func(r rune) bool { return separates(r) && !unicode.IsMark(r) && !strings.ContainsRune("_- ", r) }
	switch {
	case len(name) > maxNameLength:
		return fmt.Sprintf("has a name longer than the limit of %d bytes", maxNameLength)
	case strings.ContainsFunc(name, forbidden):
		return "needs a name of letters, digits, _, - and spaces"
	case !token.IsExported(exported(name)):
		return "needs a name that starts with a letter that has a capital form, for Go to export it"
	}
	return ""
}

// snakeCase turns HTTPSessions into http_sessions, and UserIDs into user_ids.
func snakeCase(name string) string {
	var out []rune
	runes := []rune(name)
	lowerAt := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	for i, r := range runes {
		plural := lowerAt(i+1) && runes[i+1] == 's' && !lowerAt(i+2)
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || lowerAt(i+1) && !plural) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}
