package source

import (
	"regexp"
	"strconv"
	"strings"
)

// NodeType tells the three sorts of YAML node apart.
type NodeType int

// The types of node.
const (
	Scalar NodeType = iota
	List
	Mapping
)

// Node is a YAML value. A scalar is its text as typed: NO, null and 007 are not converted.
//
// The parameter what, in its methods, names the value in a message.
type Node struct {
	Pos  Pos
	Type NodeType
	Text string

	items  []*Node
	pairs  []Pair
	report *Report
	file   *File
}

// Pair is one entry of a mapping. Key is a scalar that no other entry has.
type Pair struct{ Key, Value *Node }

// Errorf reports a problem at n.
func (n *Node) Errorf(format string, args ...any) { n.report.Addf(n.Pos, format, args...) }

// Comment returns the comment lines directly above n, if n starts its line.
func (n *Node) Comment() []string { return n.file.commentAbove(n.Pos.Line, n.Pos.Col) }

// Empty reports whether nothing was typed at the position of n.
func (n *Node) Empty() bool { return n.Type == Scalar && n.Text == "" }

func (n *Node) describe() string {
	switch {
	case n.Type == List:
		return "a list"
	case n.Type == Mapping:
		return "a mapping"
	case n.Empty():
		return "empty"
	}
	return Quote(n.Text)
}

// Pairs returns the entries of a mapping, which may be left empty.
func (n *Node) Pairs(what string) []Pair {
	if n == nil {
		return nil
	}
	if n.Type != Mapping && !n.Empty() {
		n.Errorf("%s must be a mapping (name: value), not %s", what, n.describe())
	}
	return n.pairs
}

// Items returns the items of a list, which may be left empty.
func (n *Node) Items(what string) []*Node {
	if n == nil {
		return nil
	}
	if n.Type != List && !n.Empty() {
		n.Errorf("%s must be a list, such as [a, b], not %s", what, n.describe())
	}
	return n.items
}

// OneOrMany returns the items of a list, or else n alone.
func (n *Node) OneOrMany() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Type == List:
		return n.items
	}
	return []*Node{n}
}

// Word returns a scalar's text, which must not be empty.
func (n *Node) Word(what string) (string, bool) {
	switch {
	case n == nil:
	case n.Empty():
		n.Errorf("%s is empty", what)
	case n.Type != Scalar:
		n.Errorf("%s must be text, not %s; put text that holds brackets or a colon in quotes", what, n.describe())
	default:
		return n.Text, true
	}
	return "", false
}

// wholeNumber leaves out a leading zero, which YAML and Go would read as octal.
var wholeNumber = regexp.MustCompile(`^(0|[-+]?[1-9][0-9]*(_[0-9]+)*)$`)

// Int returns a whole number from least to most.
func (n *Node) Int(what string, least, most int64) (int64, bool) {
	if n == nil {
		return 0, false
	}
	if !wholeNumber.MatchString(n.Text) {
		n.Errorf("%s must be a whole number, written like 8 or 400_000, not %s", what, n.describe())
		return 0, false
	}
	v, err := strconv.ParseInt(strings.ReplaceAll(n.Text, "_", ""), 10, 64)
	if err != nil || v < least || v > most {
		n.Errorf("%s must be from %d to %d, not %.40s", what, least, most, n.Text)
		return 0, false
	}
	return v, true
}

// IsTrue reports whether n is the word true. It reports a problem unless n is absent, true or false.
func (n *Node) IsTrue(what string) bool { return n.boolean(what) == "true" }

// IsFalse reports whether n is the word false. It reports a problem unless n is absent, true or false.
func (n *Node) IsFalse(what string) bool { return n.boolean(what) == "false" }

// boolean returns "true" or "false", and "" for a node that is absent or wrong.
func (n *Node) boolean(what string) string {
	if n == nil {
		return ""
	}
	text := strings.ToLower(n.Text)
	if text != "true" && text != "false" {
		n.Errorf("%s must be true or false, not %s", what, n.describe())
		return ""
	}
	return text
}
