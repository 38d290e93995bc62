package schema

import (
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/schema/internal/source"
)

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
	parent, label, found := cutParent(e, line.text)
	switch {
	case strings.HasPrefix(line.text, "# "):
		c.report.Addf(line.pos, "a values_file has no comments, so this line would be a label; remove it")
	case e.parent == nil:
		c.addLabel(e.plainTable(), &labelDecl{decl: decl{word: line, noun: "label"}})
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
		if text[i] == '/' && e.parent.plainTable().byName[strings.TrimSpace(text[:i])] != nil {
			at = i
			break
		}
	}
	if at < 0 {
		return "", "", false
	}
	parent = strings.TrimSpace(text[:at])
	label = strings.TrimSpace(text[at+1:])
	return parent, label, label != ""
}

// valuesFile reads each file once, however many enums name it.
func (c *checker) valuesFile(name string) valuesFile {
	path := c.pathOf(name)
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
