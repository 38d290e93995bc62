package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/tool/explain"
)

const (
	// entriesWithBits is how many entries explain also shows bit by bit.
	entriesWithBits = 2
	// widestCell is the most characters of a value that explain puts in a table.
	widestCell = 48
	// widestStored is the same for a field's bits or bytes.
	widestStored = 32
)

func printExplanation(w io.Writer, r *explain.Report) {
	printKeyFacts(w, r)
	printEntries(w, r)
}

func printKeyFacts(w io.Writer, r *explain.Report) {
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%s\t%s\n", name, shownSentence(value))
		}
	}
	line("key", r.Key)
	line("namespace", r.Namespace)
	if r.Kind != "" {
		line("collection", fmt.Sprintf("%s (%s)", r.Prefix, r.Kind))
	}
	line("partition", r.Partition)
	if r.Version > 0 {
		line("generation", fmt.Sprintf("%s (%s), layout v%d", r.Generation, r.State, r.Version))
	} else if r.Generation != "" {
		line("generation", fmt.Sprintf("%s (%s)", r.Generation, r.State))
	}
	line("storage", string(r.Storage))
	line("role", r.Role)
	if r.Type != "none" {
		line("type", r.Type)
		line("encoding", cmp.Or(r.Encoding, unknownFigure))
	}
	switch {
	case r.Bytes > 0:
		line("memory", byteSize(r.Bytes))
	case r.Type != "none":
		line("memory", unknownFigure)
	}
	if r.ExpiresIn > 0 {
		line("expires", "in "+(time.Duration(r.ExpiresIn)*time.Millisecond).Round(time.Second).String())
	}
	for _, fact := range r.Facts {
		line(fact.Name, fact.Value)
	}
	if r.Count > 0 || r.Columns != nil {
		line("entries", grouped(r.Count))
	}
}

func printEntries(w io.Writer, r *explain.Report) {
	if len(r.Entries) == 0 {
		return
	}
	fmt.Fprintln(w)
	rows := [][]string{strings.Fields(strings.ToUpper(strings.Join(r.Columns, " ")))}
	for _, e := range r.Entries {
		rows = append(rows, cells(e))
	}
	if tableWidth(rows) <= terminalWidth {
		printRows(w, rows)
	} else {
		printPairs(w, r.Columns, rows[1:])
	}
	if more := r.Count - int64(len(r.Entries)); more > 0 {
		fmt.Fprintf(w, "and %s more; --limit %d shows all\n", grouped(more), r.Count)
	}
	for _, e := range r.Entries[:min(entriesWithBits, len(r.Entries))] {
		if e.Raw != "" || e.Fields != nil {
			printBits(w, r.Columns[0], e)
		}
		printPlace(w, r.Columns[0], e)
	}
}

// printPairs gives each row a paragraph, for a table that would be too wide.
func printPairs(w io.Writer, columns []string, rows [][]string) {
	for _, row := range rows {
		line := columns[0] + " " + row[0] + ":"
		for i, text := range row[1:] {
			if strings.Contains(text, " ") && text[0] != '"' {
				text = strconv.Quote(text)
			}
			pair := " " + columns[i+1] + "=" + text
			if utf8.RuneCountInString(line+pair) > terminalWidth {
				fmt.Fprintln(w, line)
				line = "   "
			}
			line += pair
		}
		fmt.Fprintln(w, line)
	}
}

// printBits shows how an entry is stored. It may cut the values short, since the entry was printed before.
func printBits(w io.Writer, keyName string, e explain.Entry) {
	lead := keyName + " " + cells(e)[0] + " is stored as "
	fmt.Fprintf(w, "\n%s%s\n", lead, cmp.Or(shortened(e.Raw, terminalWidth-len(lead)), "a field for each property that is not zero"))
	var rows [][]string
	for _, f := range e.Fields {
		rows = append(rows, []string{"  " + f.Name, f.Place, shortened(f.Stored, widestStored), ""})
	}
	room := terminalWidth - tableWidth(rows)
	for i, f := range e.Fields {
		rows[i][3] = shortened(shownField(f.Text), room)
	}
	printRows(w, rows)
}

// printPlace shows an entry's bytes in its bucket, and the commands that reach it.
func printPlace(w io.Writer, keyName string, e explain.Entry) {
	const labelWidth = len("  deadline  ")
	part := func(name, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %s\t%s\n", name, shortened(text, terminalWidth-labelWidth))
		}
	}
	name := keyName + " " + cells(e)[0]
	if b := e.Bucket; b != nil {
		fmt.Fprintf(w, "\n%s is in bucket %d, as\n", name, b.Index)
		part("length", b.Length)
		part("key", b.Key)
		part("record", b.Record)
		part("deadline", b.Deadline)
	}
	if e.Read != "" {
		fmt.Fprintf(w, "\n%s is read and written by\n%s%s", name, commandText(e.Read), commandText(e.Write))
	}
}

// commandText breaks a command into indented lines, and cuts an argument that would not fit in one.
func commandText(command string) string {
	const indent = "    "
	text, line := "", " "
	for word := range strings.FieldsSeq(command) {
		word = shortened(word, terminalWidth-len(indent))
		if len(line)+1+len(word) > terminalWidth {
			text += line + "\n"
			line = indent[1:]
		}
		line += " " + word
	}
	return text + line + "\n"
}

func printRows(w io.Writer, rows [][]string) {
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
}

// tableWidth is the width of rows once show has lined them up.
func tableWidth(rows [][]string) (total int) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	for _, width := range widths {
		total += width + cellGap
	}
	return total - cellGap
}

func cells(e explain.Entry) []string {
	cells := []string{shortened(shownKey(e.KeyType, e.Cells[0]), widestCell)}
	for _, text := range e.Cells[1:] {
		cells = append(cells, shortened(shownField(text), widestCell))
	}
	return cells
}

// shortened cuts text to a width, but keeps a few characters however small the width is.
func shortened(text string, width int) string {
	width = max(width, 8)
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}

// shownSentence is like shown for a sentence, whose own quotes need no escaping.
func shownSentence(text string) string {
	if plain := strings.NewReplacer(`"`, "", `\`, "").Replace(text); shown(plain) == plain {
		return text
	}
	return shown(text)
}
