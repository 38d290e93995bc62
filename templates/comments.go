package templates

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"
)

// declare prints a package-level declaration under its doc comment, and a blank line.
func declare(f *jen.File, doc string, declaration jen.Code) {
	f.Add(documented(doc, declaration)).Line()
}

// documented puts a comment above the code, unless doc is empty. It takes any lines of text.
func documented(doc string, code jen.Code) *jen.Statement {
	out := jen.Null()
	for line := range strings.Lines(doc) {
		out.Comment(commentLine(line)).Line()
	}
	return out.Add(code)
}

// commentLine makes a comment that no tool obeys. The space disables every directive except a build
// constraint, which gofmt and vet also recognize after spaces. Go allows no byte order mark here.
func commentLine(text string) string {
	text = strings.ReplaceAll(text, "\uFEFF", "")
	if bare := strings.TrimSpace(text); strings.HasPrefix(bare, "+build") || strings.HasPrefix(bare, "go:build") {
		text = `\` + bare
	}
	return strings.TrimSpace("// " + text)
}

// docOr is the user's comment, or the fallback when there is none.
func docOr(doc []string, fallback string) string {
	if len(doc) == 0 {
		return fallback
	}
	return strings.Join(doc, "\n")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
