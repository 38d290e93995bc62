package infer

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const lineWidth = 100

// YAML returns the declarations of a schema, with the evidence in comments. Each comment is at the end of
// a line or before a blank one, so that none becomes a Go doc comment.
func (g *Guess) YAML() string {
	var w strings.Builder
	if g.Keys != "" {
		fmt.Fprintf(&w, "# Inferred from the %d entries of %q.\n", g.Rows, g.Keys)
	} else {
		fmt.Fprintf(&w, "# Inferred from the %s of %q.\n", count(int(g.Rows), "row"), g.File)
	}
	room := "about twice"
	if g.Keys != "" {
		room = "at least twice"
	}
	w.WriteString("# Each comment says what was seen, and each type has room for " + room + " that. Review them\n" +
		"# before you store data: after that, a wider type is a new version and a migration.\n")
	if g.Key.Fields != nil {
		fmt.Fprintf(&w, "\nkeys:\n  %s:\n%s", scalar(g.Key.Type), fieldLines(g.Key.Fields))
	}
	var enums, records string
	if len(g.Fields) > 0 {
		records = fmt.Sprintf("  %s:\n%s%s", scalar(g.record), g.recordSettings(), fieldLines(g.Fields))
	}
	g.eachField(func(f *Field) {
		if f.Labels != nil {
			enums += f.enum()
		}
		if f.Fields != nil {
			records += fmt.Sprintf("  %s:\n%s", scalar(f.Type), fieldLines(f.Fields))
		}
	})
	if enums != "" {
		w.WriteString("\nenums:\n" + enums)
	}
	if records != "" {
		w.WriteString("\nrecords:\n" + records)
	}
	g.writeCollection(&w)
	return w.String()
}

func (g *Guess) recordSettings() (lines string) {
	if !g.isDocument {
		return ""
	}
	lines = "    json: true # marshals under these names\n"
	if kind.Of(g.Kind).Extends() && g.hasVariableField() {
		lines += "    extensible: true # a new field here, or a higher max, needs no migration\n"
	}
	return lines
}

// hasVariableField reports whether some part of the value is text or a list.
func (g *Guess) hasVariableField() (has bool) {
	g.eachField(func(f *Field) { has = has || f.max > 0 })
	return has
}

func (g *Guess) writeCollection(w *strings.Builder) {
	fmt.Fprintf(w, "\ncollections:\n  %s:\n    kind: %s\n    version: 1\n    prefix: %s\n", scalar(g.collection), g.Kind, scalar(g.Prefix))
	traits := kind.Of(g.Kind)
	if traits.Key != kind.NoKey {
		fmt.Fprintf(w, "    key: %s # %s\n", scalar(g.Key.Type), g.keyComment())
	}
	switch {
	case g.Value != nil:
		fmt.Fprintf(w, "    value: %s # %s\n", g.Value.declaration(), g.Value.Evidence())
	case len(g.Fields) > 0:
		fmt.Fprintf(w, "    value: %s\n", scalar(g.record))
	}
	if traits.Key != kind.NoKey {
		fmt.Fprintf(w, "    capacity: %s # sizes the shards; the %s works past it\n", withUnderscores(g.Capacity), g.Kind)
	}
	if traits.Value == kind.Score {
		w.WriteString("    keep: 100 # the most members that Top or Bottom can return\n")
	}
	if g.TTL != "" {
		fmt.Fprintf(w, "    ttl: %s # %s\n", g.TTL, g.ttlSeen)
	}
	if book := g.Codebook; book != nil {
		fmt.Fprintf(w, "    codebook: %s # shortens a value from %.0f bytes to %.0f\n", scalar(book.File), book.Before, book.After)
	}
}

func (g *Guess) keyComment() string {
	switch {
	case g.Keys == "":
		return fmt.Sprintf("column %q: %s", g.Key.Column, g.Key.Seen)
	case g.RepeatsKey != nil:
		return fmt.Sprintf("%s; not stored again as %q", g.Key.Seen, strings.Join(g.RepeatsKey, ", "))
	}
	return g.Key.Seen
}

func fieldLines(fields []Field) string {
	lines := "    fields:\n"
	for _, f := range fields {
		lines += fmt.Sprintf("      %s: %s # %s\n", scalar(f.Name), f.declaration(), f.Evidence())
	}
	return lines
}

// Evidence says what was seen of the field, and of its items.
func (f Field) Evidence() string {
	if f.Item == nil {
		return f.Seen
	}
	return f.Seen + ", each " + f.Item.Evidence()
}

func (f Field) declaration() string {
	settings := f.Settings
	if f.Column != "" && tabular.Fold(f.Name) != tabular.Fold(f.Column) {
		settings = append(slices.Clip(settings), "was: "+scalar(f.Column))
	}
	switch {
	case f.Item != nil:
		return "{" + f.Type + ": " + f.Item.declaration() + ", " + strings.Join(settings, ", ") + "}"
	case len(settings) == 0:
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
