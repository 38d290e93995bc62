package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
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
	table := tabwriter.NewWriter(r.cmd.OutOrStdout(), 0, 0, cellGap, ' ', 0)
	text(table)
	return table.Flush()
}

// shown quotes stored text that could upset a table or a terminal.
func shown(text string) string {
	if quoted := strconv.Quote(text); len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}

var english = message.NewPrinter(language.English)

// grouped writes 1234567 as 1,234,567.
func grouped(n int64) string { return english.Sprintf("%d", n) }

// byteSize writes 1536 as 1.5 KiB.
func byteSize(n int64) string {
	size, unit := float64(n), 0
	for ; size >= 1024 && unit < 6; unit++ {
		size /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", n)
	}
	return fmt.Sprintf("%.1f %ciB", size, " KMGTPE"[unit])
}

func isTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress returns a bar on standard error, which draws nothing unless that is a terminal. A total of
// -1 is unknown. Call its end when the work is over, to wipe it.
func (r report) progress(label string, total int64) bar {
	out := r.cmd.ErrOrStderr()
	terminal := io.Discard
	if isTerminal(out) {
		terminal = out
	}
	return bar{terminal, progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(out), progressbar.OptionSetVisibility(isTerminal(out)),
		progressbar.OptionSetDescription(label), progressbar.OptionSetWidth(24), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))}
}

// A bar is decoration, so it ignores its own errors.
type bar struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
}

func (b bar) add(n int)          { _ = b.bar.Add(n) }
func (b bar) set(n int64)        { _ = b.bar.Set64(n) }
func (b bar) label(label string) { b.bar.Describe(label) }

// end also erases a ^C that the terminal has echoed after the bar.
func (b bar) end() {
	_ = b.bar.Clear()
	fmt.Fprint(b.terminal, "\r\x1b[K")
}

// interrupted replaces the error of work that Ctrl-C cut short with how to go on.
func interrupted(ctx context.Context, err error, resume string) error {
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted; " + resume)
	}
	return err
}
