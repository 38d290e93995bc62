package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	planWidth     = 79
	planNameWidth = 24
	planBarWidth  = 28
)

func (res planResult) print(w io.Writer) {
	var sections []string
	for _, r := range res.Records {
		sections = append(sections, recordText(r))
	}
	for _, c := range res.Collections {
		sections = append(sections, collectionText(c))
	}
	if sections == nil {
		sections = []string{"The schema has no records and no collections.\n"}
	}
	fmt.Fprint(w, strings.Join(sections, "\n"))
}

// clipped cuts text that is too wide, and marks the cut.
func clipped(text string, width int) string {
	if letters := []rune(text); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return text
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return grouped(n) + " " + many
}

func planHeading(name, summary string) string {
	return clipped(name, planWidth-2-len(summary)) + ": " + summary + "\n"
}

func planWarnings(warnings []string) (text string) {
	for _, warning := range warnings {
		text += "\n" + indented("Warning: "+warning)
	}
	return text
}

func recordText(r plan.Record) string {
	size := counted(int64(r.Bytes), "byte", "bytes")
	if r.MaxBytes > int64(r.Bytes) {
		size = grouped(int64(r.Bytes)) + " to " + counted(r.MaxBytes, "byte", "bytes")
	}
	var b strings.Builder
	b.WriteString(planHeading(r.Name, size+", "+counted(int64(r.Spare), "spare bit", "spare bits")))
	for _, line := range r.Draw() {
		fmt.Fprintf(&b, "  %s\n", line)
	}
	width := len("FIELD")
	for _, f := range r.Fields {
		width = min(planNameWidth, max(width, utf8.RuneCountInString(f.Name)))
	}
	row := func(name, offset, bits, holds string) {
		fmt.Fprintln(&b, clipped(fmt.Sprintf("  %-*s %6s %6s  %s", width, clipped(name, width), offset, bits, holds), planWidth))
	}
	row("FIELD", "AT BIT", "BITS", "HOLDS")
	for _, f := range r.Fields {
		if f.Bits == 0 {
			row(f.Name, "-", "-", f.Holds)
		} else {
			row(f.Name, fmt.Sprint(f.Offset), fmt.Sprint(f.Bits), f.Holds)
		}
	}
	return b.String() + planWarnings(r.Warnings)
}

func collectionText(c plan.Collection) string {
	text := planHeading(c.Name, string(c.Kind)) + indented(c.Summary)
	if c.Limit > 0 && c.Used < float64(c.Limit) {
		full := c.Used / float64(c.Limit)
		text += fmt.Sprintf("  [%-*s] %.0f%% full\n", planBarWidth, barOf(full), 100*full)
	}
	if c.Partition != nil {
		text += indented(partitionSentence(c))
	}
	if c.Sample != nil {
		text += "\n" + indented(fmt.Sprintf("The sample's %s, in %s:",
			counted(c.Sample.Entries, "entry", "entries"), counted(c.Sample.Shards, "key", "keys"))) + memoryTable(*c.Sample, c.Storage)
	}
	title := "For " + counted(c.Planned.Entries, "entry", "entries")
	if c.Capacity > 0 {
		title = "At the capacity of " + grouped(c.Capacity)
	}
	if c.MaxMemory > 0 {
		title = fmt.Sprintf("The max_memory of %s holds about %s", byteSize(c.MaxMemory), counted(c.Planned.Entries, "entry", "entries"))
	}
	if c.Assumed != nil {
		title += ", assuming " + strings.Join(c.Assumed, " and ")
	} else if c.Sample != nil {
		title += ", with entries like the sample's"
	}
	return text + "\n" + indented(title+":") + memoryTable(c.Planned, c.Storage) + planWarnings(c.Warnings)
}

func partitionSentence(c plan.Collection) string {
	text := "Every figure is for one partition by " + strings.Join(c.Partition, " and ") + "."
	if c.Periods > 0 {
		text += " Retention keeps up to " + grouped(c.Periods) + " periods at once."
	}
	if c.BreakEven > 1 {
		text += " A partition of fewer than about " + grouped(c.BreakEven) + " entries takes more than plain keys would."
	}
	return text
}

// barOf draws a share from 0 to 1. Any share above 0 is visible.
func barOf(share float64) string { return strings.Repeat("#", int(math.Ceil(share*planBarWidth))) }

// storedRows has a row for each storage, or one for a collection that has no choice.
func storedRows(e plan.Estimate, chosen layout.Storage) (rows []plan.Plain) {
	for _, stored := range e.Storages {
		row := plan.Plain{Name: string(stored.Storage), Bytes: stored.Bytes}
		if stored.Storage == chosen {
			row.Name += " (schema)"
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return []plan.Plain{{Name: "shardgen", Bytes: e.Bytes}}
	}
	return rows
}

// otherWrites says what buckets take when they were not imported, where that differs by more than 5%.
func otherWrites(e plan.Estimate) string {
	var others []string
	for _, other := range []plan.Plain{{Name: "single writes", Bytes: e.SingleWrites}, {Name: "a move", Bytes: e.Moved}} {
		change := 100 * (float64(other.Bytes)/float64(e.Bytes) - 1)
		if other.Bytes > 0 && math.Abs(change) > 5 {
			others = append(others, fmt.Sprintf("%s (%+.0f%%) after %s", byteSize(other.Bytes), change, other.Name))
		}
	}
	if others == nil {
		return ""
	}
	return indented("That is after an import. The buckets take " + strings.Join(others, ", and ") + ".")
}

func memoryTable(e plan.Estimate, chosen layout.Storage) string {
	rows := append(storedRows(e, chosen), e.Plain...)
	most := slices.MaxFunc(rows, func(a, b plan.Plain) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes
	text := fmt.Sprintf("  %-16s %10s %11s %7s\n", "STORED AS", "MEMORY", "AN ENTRY", "TIMES")
	for _, row := range rows {
		each := float64(row.Bytes) / float64(max(1, e.Entries))
		entry := fmt.Sprintf("%.1f B", each)
		if each >= 1024 {
			entry = byteSize(int64(each))
		} else if each < 1 {
			entry = fmt.Sprintf("%.2f bits", 8*each)
		}
		times := float64(row.Bytes) / float64(e.Bytes)
		text += fmt.Sprintf("  %-16s %10s %11s %7.1f  %s\n", row.Name, byteSize(row.Bytes), entry, times, barOf(float64(row.Bytes)/float64(most)))
	}
	return text + otherWrites(e)
}
