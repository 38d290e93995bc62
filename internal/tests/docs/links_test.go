package docs

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	fenced      = regexp.MustCompile("(?s)```.*?```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	figure      = regexp.MustCompile(`\d[\d,.]*\d%?`)
)

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(text string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if strings.HasPrefix(target, "bench/") { // A module's zip leaves that folder out.
				continue
			}
			_, err := fs.Stat(checkout, target)
			if err != nil || anchor != "" && !slices.Contains(anchorsOf(read(t, target)), anchor) {
				t.Errorf("%s: the link %s leads nowhere", page, match[0])
			}
		}
	}
}

func TestTheREADMEsTableRepeatsMeasuredFigures(t *testing.T) {
	_, rest, _ := strings.Cut(read(t, "README.md"), "--:|\n")
	table, _, _ := strings.Cut(rest, "\n\n")
	measured := figure.FindAllString(read(t, "docs/performance.md"), -1)
	figures := figure.FindAllString(table, -1)
	if len(figures) == 0 {
		t.Fatal("the README has no table of figures")
	}
	for _, f := range figures {
		if !slices.Contains(measured, f) {
			t.Errorf("the README's %s is not in docs/performance.md", f)
		}
	}
}
