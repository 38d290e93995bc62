package infer

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const lineWidth = 100

// YAML returns the declarations of a schema, with the evidence in comments. Each comment is at the end of
// a line or before a blank one, so that none becomes a Go doc comment.
func (g *Guess) YAML() string {
	var w strings.Builder
	fmt.Fprintf(&w, "# Inferred from the %s of %q.\n", count(int(g.Rows), "row"), g.File)
	w.WriteString("# Each comment says what was seen, and each type has room for about twice that. Review them\n" +
		"# before you store data: after that, a wider type is a new version and a migration.\n")
	heading := "\nenums:\n"
	for _, f := range g.Fields {
		if f.Labels != nil {
			w.WriteString(heading + f.enum())
			heading = ""
		}
	}
	if len(g.Fields) > 0 {
		fmt.Fprintf(&w, "\nrecords:\n  %s:\n    fields:\n", scalar(g.record))
	}
	for _, f := range g.Fields {
		fmt.Fprintf(&w, "      %s: %s # %s\n", scalar(f.Name), f.declaration(), f.Seen)
	}
	fmt.Fprintf(&w, "\ncollections:\n  %s:\n    kind: %s\n    version: 1\n    prefix: %s\n", scalar(g.collection), g.Kind, scalar(g.Prefix))
	fmt.Fprintf(&w, "    key: %s # column %q: %s\n", g.Key.Type, g.Key.Column, g.Key.Seen)
	if len(g.Fields) > 0 {
		fmt.Fprintf(&w, "    value: %s\n", scalar(g.record))
	}
	fmt.Fprintf(&w, "    capacity: %s # sizes the shards; the %s works past it\n", withUnderscores(g.Capacity), g.Kind)
	return w.String()
}

func (f Field) declaration() string {
	settings := f.Settings
	if tabular.Fold(f.Name) != tabular.Fold(f.Column) {
		settings = append(slices.Clip(settings), "was: "+scalar(f.Column))
	}
	if len(settings) == 0 {
		return scalar(f.Type)
	}
	return "{type: " + scalar(f.Type) + ", " + strings.Join(settings, ", ") + "}"
}

// enumBits leaves room for as many labels again.
func enumBits(labels int) int { return max(bits.Len(uint(2*labels)), 3) }

func (f Field) enum() string {
	width := enumBits(len(f.Labels))
	text := fmt.Sprintf("  %s:\n    bits: %d # room for %d labels; %d seen\n", scalar(f.Type), width, 1<<width-1, len(f.Labels))
	if f.noConstants {
		text += "    constants: false # some labels would have no Go name of their own\n"
	}
	const start = "    values: ["
	lines := []string{start}
	for _, label := range f.Labels {
		item := scalar(label) + ", "
		last := &lines[len(lines)-1]
		if len(*last)+len(item) > lineWidth && *last != start {
			*last = strings.TrimSuffix(*last, " ")
			lines = append(lines, strings.Repeat(" ", len(start))+item)
		} else {
			*last += item
		}
	}
	return text + strings.TrimSuffix(strings.Join(lines, "\n"), ", ") + "]\n"
}

var (
	plainWord = regexp.MustCompile(`^\pL[\pL\d_]*$`)
	yamlWord  = regexp.MustCompile(`^(?i:true|false|null)$`)
)

// scalar quotes what YAML might take for anything but text. Go's escapes are all YAML's too.
func scalar(text string) string {
	if plainWord.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
