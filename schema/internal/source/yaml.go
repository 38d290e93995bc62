package source

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Parse reads a file's only YAML document, with aliases and merge keys resolved. It returns nil
// when the file is empty, malformed or past a limit, and has then reported why.
func (r *Report) Parse(f *File) *Node {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(f.Lines, "\n") + "\n"))
	var root *yaml.Node
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			r.syntax(f, err)
			return nil
		}
		switch top := doc.Content[0]; {
		case top.Kind == yaml.ScalarNode && top.Value == "":
		case root == nil:
			root = top
		default:
			r.Addf(Pos{f.Name, doc.Line, doc.Column}, "a second YAML document starts here; a file holds one")
			return nil
		}
	}
	if root == nil {
		r.Addf(Start(f.Name), "the file is empty")
		return nil
	}
	return (&resolver{report: r, file: f, open: map[*yaml.Node]bool{}}).document(root)
}

var (
	syntaxError   = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)
	// The library counts lines from 0 in its parser's messages, and from 1 in its scanner's.
	fromParser = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document)|^found (undefined tag|incompatible|duplicate %)`)
)

// syntax places an error of the YAML library, which gives no column and not always a line.
func (r *Report) syntax(f *File, err error) {
	parts := syntaxError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	message := parts[2]
	if anchor := unknownAnchor.FindStringSubmatch(message); anchor != nil {
		r.Addf(f.find("*"+anchor[1]), "no anchor &%s is defined above; put text that starts with * in quotes, "+
			"or for a field that may be absent, write {type: %[1]s, optional: true}", anchor[1])
		return
	}
	if strings.HasPrefix(message, "exceeded max depth") {
		r.Addf(Pos{f.Name, max(line, 1), 1}, tooDeep, maxDepth)
		return
	}
	if fromParser.MatchString(message) {
		line++
		message += " in what starts here; check its indentation, brackets and quotes"
	}
	if r.reportUnusualSpace(f) || r.reportGoType(f) {
		return
	}
	line = min(max(line, 1), len(f.Lines))
	// After a plain value the library reports the line of the value, not that of the tab.
	for tabbed := line; tabbed <= len(f.Lines); tabbed++ {
		if indent := indentOf(f.Lines[tabbed-1]); strings.Contains(indent, "\t") {
			r.Addf(Pos{f.Name, tabbed, strings.Index(indent, "\t") + 1}, "YAML does not indent with tabs; use spaces")
			return
		}
		if !strings.Contains(message, "tab character") {
			break
		}
	}
	r.Addf(Pos{f.Name, line, len(indentOf(f.Lines[line-1])) + 1}, "invalid YAML: %s", message)
}

// unusualSpacing matches up to a space such as U+00A0 that is used as indentation or after a key.
var unusualSpacing = regexp.MustCompile(`^( *|[^#"']*:)([^\PZ ])`)

// reportUnusualSpace reports the first space that YAML takes for text, as pasting from a web page leaves them.
func (r *Report) reportUnusualSpace(f *File) bool {
	for i, line := range f.Lines {
		if m := unusualSpacing.FindStringSubmatch(line); m != nil {
			r.Addf(Pos{f.Name, i + 1, utf8.RuneCountInString(m[0])}, "YAML does not take %U for a space; type a plain one", []rune(m[2])[0])
			return true
		}
	}
	return false
}

// beforeGoType matches up to a value such as []uint16 or [4]uint16, which YAML takes for a list with text after it.
var beforeGoType = regexp.MustCompile(`^([^#"']*: +)\[[0-9]*\][\pL*\[]`)

// reportGoType reports the first value that is written like a slice or an array of Go.
func (r *Report) reportGoType(f *File) bool {
	for i, line := range f.Lines {
		if m := beforeGoType.FindStringSubmatch(line); m != nil {
			r.Addf(Pos{f.Name, i + 1, utf8.RuneCountInString(m[1]) + 1}, "this is a type of Go; write a list like {list: uint16, max: 100}, "+
				"a fixed number of items like {type: uint16, count: 4}, and bytes like {type: bytes, max: 100}")
			return true
		}
	}
	return false
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (f *File) find(text string) Pos {
	for i, line := range f.Lines {
		if before, _, found := strings.Cut(line, text); found {
			return Pos{f.Name, i + 1, utf8.RuneCountInString(before) + 1}
		}
	}
	return Start(f.Name)
}
