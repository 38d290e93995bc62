package lock

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Bytes returns the file's content. Entries are sorted by what never changes, and each label and
// field has a line of its own, so that an edit shows in a diff as itself.
func (l *Lock) Bytes() []byte {
	var w writer
	w.line("# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.")
	w.line("format: %d", l.Format())
	w.line("package: %s", quote(l.Package))
	writeList(&w, "enums", l.Enums, func(e *Enum) string { return e.ID }, w.enum)
	writeList(&w, "records", l.Records, func(r *Record) string { return r.ID }, w.record)
	writeList(&w, "collections", l.Collections, func(c *Collection) string { return c.Versions[0].Prefix }, w.collection)
	w.codebooks(l.Collections)
	w.line("\nend: true")
	return w.Bytes()
}

type writer struct{ bytes.Buffer }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func writeList[T any](w *writer, name string, entries []T, key func(T) string, write func(T)) {
	if len(entries) > 0 {
		w.line("\n%s:", name)
	}
	for _, entry := range slices.SortedFunc(slices.Values(entries), func(a, b T) int { return cmp.Compare(key(a), key(b)) }) {
		write(entry)
	}
}

func (w *writer) heading(s settings) { w.line("  - %s", strings.Join(s, "\n    ")) }

func (w *writer) enum(e *Enum) {
	w.heading(settings{}.text("id", e.ID).history(&e.History).text("by", e.By))
	w.line("    tables:")
	for _, t := range e.Tables {
		w.line("      - %s", strings.Join(append(settings{}.number("parent", int64(t.Parent)), "codes:"), "\n        "))
		for i, label := range t.Labels {
			if label.Removed || len(label.Was) > 0 {
				w.line("          %d: %s", i+1, settings{}.history(label))
			} else {
				w.line("          %d: %s", i+1, quote(label.Name))
			}
		}
	}
}

func (w *writer) record(r *Record) {
	w.heading(settings{}.text("id", r.ID).history(&r.History).number("last_id", int64(r.LastID)))
	w.line("    fields:")
	for _, f := range r.Fields {
		w.line("      - %s", settings{}.number("id", int64(f.ID)).history(&f.History))
	}
}

func (w *writer) collection(c *Collection) {
	w.heading(settings{}.history(&c.History).text("storage", string(c.Storage)))
	w.line("    versions:")
	for _, v := range c.Versions {
		w.version(v)
	}
}

func (w *writer) version(v *Version) {
	l := v.Layout
	head := settings{}.number("version", int64(l.Version)).text("fingerprint", l.Fingerprint()).
		text("prefix", v.Prefix).text("kind", string(l.Kind)).text("key", string(l.Key)).text("record", l.Value.Name).
		flag("extensible", l.Value.Extensible).text("codebook", l.CodebookHash()).flag("expires", l.Expires).number("hash_bits", int64(l.HashBits)).number("capacity", l.Capacity).
		with(l.ErrorRate != 0, "error_rate", strconv.FormatFloat(l.ErrorRate, 'f', -1, 64))
	w.line("      - %s", strings.Join(head, "\n        "))
	w.parts("key_parts", l.KeyParts)
	w.parts("partition", l.Partition)
	if len(l.Value.Fields) == 0 {
		return
	}
	w.line("        fields:")
	w.fields(&l.Value, 0)
	w.line("        samples:")
	for _, s := range v.Samples {
		texts := make([]string, len(s.Values))
		for i, value := range s.Values {
			texts[i] = valueText(&l.Value.Fields[i], value)
		}
		w.line(`          - {bytes: "%x", values: %s}`, s.Bytes, list(texts))
	}
}

func (w *writer) parts(name string, parts []layout.Part) {
	if len(parts) > 0 {
		w.line("        %s:", name)
	}
	for _, p := range parts {
		w.line("          - %s", settings{}.history(&History{Name: p.Name, Was: p.Was}).text("type", p.Type))
	}
}

// fields writes a line for each field, and after it the lines of the fields within it, which have the next depth.
func (w *writer) fields(r *layout.Record, depth int) {
	for i := range r.Fields {
		f := &r.Fields[i]
		w.line("          - %s%s", strings.Repeat("  ", depth), fieldSettings(f, depth))
		if f.Inner != nil {
			w.fields(f.Inner, depth+1)
		}
	}
}

func fieldSettings(f *layout.Field, depth int) settings {
	s := settings{}.number("depth", int64(depth)).number("id", int64(f.ID)).history(&History{Name: f.Name, Was: f.Was}).text("type", string(f.Type))
	if f.Enum != nil {
		s = s.text("enum", f.Enum.Name).number("parent", int64(f.Parent))
	}
	if f.Inner != nil {
		s = s.text("record", f.Inner.Name)
	}
	return s.flag("added", f.Added).number("offset", int64(f.Offset)).number("bits", int64(f.Bits)).number("count", int64(f.Count)).
		flag("optional", f.Optional).number("min", f.Min).number("max", f.Max).number("places", int64(f.Places)).text("unit", f.Unit)
}

// settings are the "key: value" entries of a mapping. Its methods leave out zero values.
type settings []string

func (s settings) String() string { return "{" + strings.Join(s, ", ") + "}" }

func (s settings) with(set bool, key, value string) settings {
	if !set {
		return s
	}
	return append(s, key+": "+value)
}

func (s settings) text(key, v string) settings { return s.with(v != "", key, quote(v)) }

func (s settings) flag(key string, v bool) settings { return s.with(v, key, "true") }

func (s settings) number(key string, v int64) settings {
	return s.with(v != 0, key, strconv.FormatInt(v, 10))
}

func (s settings) history(h *History) settings {
	return s.text("name", h.Name).with(len(h.Was) > 0, "was", list(h.Was)).flag("removed", h.Removed)
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quote relies on YAML reading Go's escapes as Go does, for valid UTF-8. A bare replacement
// character would be read back as a sign of a damaged file.
func quote(text string) string {
	return strings.ReplaceAll(strconv.Quote(text), string(unicode.ReplacementChar), `\`+"ufffd")
}
