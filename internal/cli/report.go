package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shardgen/shardgen/internal/wire"
)

const (
	terminalWidth = 80
	cellGap       = 2
)

// A report is how a command prints its result: for a person, or with --json for a program.
type report struct {
	cmd  *cobra.Command
	json bool
}

func (r *report) addTo(cmd *cobra.Command) {
	r.cmd = cmd
	cmd.Flags().BoolVar(&r.json, "json", false, "print the result as JSON")
}

// show prints result as JSON, or else what text writes, with its tab-separated cells lined up.
func show[T any](r report, result T, text func(w io.Writer)) error {
	if r.json {
		encoder := json.NewEncoder(r.cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	table := newTable(r.cmd.OutOrStdout())
	text(table)
	return table.Flush()
}

// newTable lines up the tab-separated cells that are written to it.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, cellGap, ' ', 0) }

// shown quotes stored text that could disrupt a table or a terminal.
func shown(text string) string {
	if quoted := strconv.Quote(text); len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}

// shownField is [shown] for a field's text. It leaves the quotes of a JSON object or array as they are.
func shownField(text string) string {
	if strings.IndexAny(text, "[{") == 0 && json.Valid([]byte(text)) {
		return shownSentence(text)
	}
	return shown(text)
}

var english = message.NewPrinter(language.English)

// grouped writes 1234567 as 1,234,567.
func grouped(n int64) string { return english.Sprintf("%d", n) }

// byteSize writes 1536 as 1.5 KiB.
func byteSize(n int64) string {
	size := float64(n)
	unit := 0
	for ; size >= 1024 && unit < 6; unit++ {
		size /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", n)
	}
	return fmt.Sprintf("%.1f %ciB", size, " KMGTPE"[unit])
}

// unknownFigure stands for a figure that the server did not give.
const unknownFigure = "unknown"

// ifKnown formats a figure that is nil if it is unknown.
func ifKnown(n *int64, format func(int64) string) string {
	if n == nil {
		return unknownFigure
	}
	return format(*n)
}

// interrupted replaces the error of work that Ctrl-C cut short with advice on how to continue.
func interrupted(ctx context.Context, err error, resume string) error {
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted; " + resume)
	}
	return err
}

// cutShort is like [interrupted], but also gives the advice after an outage.
func cutShort(ctx context.Context, err error, resume string) error {
	if wire.Unavailable(err) {
		err = fmt.Errorf("%w; %s", err, resume)
	}
	return interrupted(ctx, err, resume)
}
