package schema

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/schema/internal/source"
)

// labelDecl's goName is its part of a constant's name.
type labelDecl struct {
	decl
	code     uint32
	constant string
}

// readItems reads labels, each `text` or `{label: text, name: GoName, was: old}`.
func (c *checker) readItems(t *tableDecl, items []*source.Node) {
	for _, item := range items {
		label := &labelDecl{decl: decl{noun: "label", doc: docOf(item)}}
		n := item
		if item.Shape == source.Mapping {
			o := item.Object(item, "a label", "label", "name", "was")
			n, label.was = o.Need("label", "A+"), readWas(o.Get("was"))
			label.goName = readConstantName(o.Get("name"))
		}
		if text, ok := n.Word("a label"); ok {
			label.word = word{text, n.Pos}
			c.addLabel(t, label)
		}
	}
}

func readConstantName(n *source.Node) string {
	name, ok := n.Word("name")
	if ok && (strings.ContainsFunc(name, separates) || len(name) > maxNameLength) {
		n.Errorf("name %s must be at most %d letters and digits, since it ends the name of a Go constant", source.Quote(name), maxNameLength)
	}
	return name
}

func (c *checker) addLabel(t *tableDecl, label *labelDecl) {
	c.labelCount++
	switch first := t.byName[label.text]; {
	case c.labelCount == maxLabels+1:
		c.report.Addf(label.pos, "the schema has more than the limit of %d labels", maxLabels)
	case c.labelCount > maxLabels:
	case len(label.text) > maxLabelLength:
		c.report.Addf(label.pos, "%s is longer than the limit of %d bytes", label, maxLabelLength)
	case strings.ContainsFunc(label.text, func(r rune) bool { return !source.Printable(r) }):
		c.report.Addf(label.pos, "%s holds a tab, a line break or another control character; remove it", label)
	case strings.TrimSpace(label.text) != label.text:
		c.report.Addf(label.pos, "%s starts or ends with a space; remove it", label)
	case first != nil:
		c.report.Addf(label.pos, "%s is given twice; the first is on line %d", label, first.pos.Line)
	default:
		t.add(label)
	}
}

// valuesFile is the lines of a file that are not blank, or why it could not be read.
type valuesFile struct {
	lines []word
	err   error
}

func (c *checker) readValuesFile(e *enumDecl, n *source.Node) {
	name, ok := n.Word("values_file")
	if !ok {
		return
	}
	file := c.valuesFile(name)
	if file.err != nil {
		n.Errorf("cannot read values_file %s: %v; the path starts from the schema's folder", source.Quote(name), file.err)
	}
	for _, line := range file.lines {
		if c.labelCount > maxLabels {
			return
		}
		c.readLine(e, line)
	}
}

func (c *checker) readLine(e *enumDecl, line word) {
	switch parent, label, found := cutParent(e, line.text); {
	case strings.HasPrefix(line.text, "# "):
		c.report.Addf(line.pos, "a values_file has no comments, so this line would be a label; remove it")
	case e.parent == nil:
		c.addLabel(e.table(nil), &labelDecl{decl: decl{word: line, noun: "label"}})
		return
	case !found:
		c.report.Addf(line.pos, "%s must be written parent/label, such as US/WA, since %s has `by`", source.Quote(line.text), e)
	default:
		c.addLabel(c.tableUnder(e, word{parent, line.pos}), &labelDecl{decl: decl{word: word{label, line.pos}, noun: "label"}})
		return
	}
	c.labelCount++ // so that the limit bounds bad lines too
}

// cutParent splits at the first slash that follows a label of the parent, or else at the first.
func cutParent(e *enumDecl, text string) (parent, label string, found bool) {
	at := strings.IndexByte(text, '/')
	for i := at; e.parent != nil && 0 <= i && i < min(len(text), maxLabelLength+2); i++ {
		if text[i] == '/' && e.parent.table(nil).byName[strings.TrimSpace(text[:i])] != nil {
			at = i
			break
		}
	}
	if at < 0 {
		return "", "", false
	}
	parent, label = strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:])
	return parent, label, label != ""
}

// valuesFile reads each file once, however many enums name it.
func (c *checker) valuesFile(name string) valuesFile {
	path := filepath.Clean(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.path), path)
	}
	if c.valuesFiles == nil {
		c.valuesFiles = map[string]valuesFile{}
	}
	if _, known := c.valuesFiles[path]; !known {
		c.valuesFiles[path] = c.loadValuesFile(path)
	}
	return c.valuesFiles[path]
}

func (c *checker) loadValuesFile(path string) (out valuesFile) {
	file, err := c.readFile(&c.report, path, maxValuesFileSize)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if file == nil {
		return valuesFile{err: err}
	}
	for i, line := range file.Lines {
		if text := strings.TrimSpace(line); text != "" && len(out.lines) <= maxLabels {
			col := utf8.RuneCountInString(line[:len(line)-len(text)]) + 1
			out.lines = append(out.lines, word{text, source.Pos{File: path, Line: i + 1, Col: col}})
		}
	}
	if out.lines == nil {
		c.report.Addf(source.Start(path), "the file has no labels; write one a line")
	}
	return out
}
