package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// checkout is the top of the module. Reading it in process lets the go command see when a cached result is stale.
var checkout = os.DirFS("../../..")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(checkout, name)
	must(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	t.Helper()
	names := []string{"README.md", "examples/README.md"}
	must(t, fs.WalkDir(checkout, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// A snippet is a fenced block.
type snippet struct {
	page     string
	line     int // of its first line of text
	language string
	text     string
	folder   string // where the application keeps it
}

func (s snippet) String() string { return fmt.Sprintf("%s:%d", s.page, s.line) }

// opening also matches in a list item or a quotation, whose margin the block's lines repeat.
var opening = regexp.MustCompile("^([ \t>]*)(```+|~~~+)([^`]*)$")

func snippets(t *testing.T, page string) (all []snippet) {
	t.Helper()
	var open snippet
	var margin, fence string
	for i, line := range strings.Split(read(t, page), "\n") {
		switch m := opening.FindStringSubmatch(line); {
		case fence == "" && m != nil:
			margin, fence = m[1], m[2]
			open = snippet{page: page, line: i + 2, language: strings.TrimSpace(m[3])}
		case fence == "":
		case m != nil && strings.HasPrefix(m[2], fence) && strings.TrimSpace(m[3]) == "":
			all = append(all, open)
			fence = ""
		default:
			open.text += strings.TrimPrefix(line, margin) + "\n"
		}
	}
	if fence != "" {
		t.Fatalf("%s: the block is never closed", open)
	}
	return all
}

// table returns the cells of the table with a given first line.
func table(t *testing.T, page, header string) (rows [][]string) {
	t.Helper()
	_, rest, found := strings.Cut(read(t, page), "\n"+header+"\n")
	if !found {
		t.Fatalf("%s has no table that starts %q", page, header)
	}
	body, _, _ := strings.Cut(rest, "\n\n")
	for _, line := range strings.Split(strings.TrimSpace(body), "\n")[1:] {
		cells := strings.Split(strings.Trim(line, "|"), "|")
		if len(cells) != strings.Count(header, "|")-1 {
			t.Fatalf("%s: the row %q does not fit %q", page, line, header)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		rows = append(rows, cells)
	}
	return rows
}

var codeSpan = regexp.MustCompile("`([^`\n]+)`")

func codeSpans(text string) (spans []string) {
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		spans = append(spans, m[1])
	}
	return spans
}
