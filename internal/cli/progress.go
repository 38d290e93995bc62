package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// unknownTotal is the total of a progress bar that only shows activity.
const unknownTotal = -1

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress returns a bar on standard error, which draws nothing unless that is a terminal. Call the
// bar's end method when the work is over, to erase the bar.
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

// Write counts bytes.
func (b bar) Write(p []byte) (int, error) {
	b.add(len(p))
	return len(p), nil
}

// end also erases a ^C that the terminal has echoed after the bar.
func (b bar) end() {
	_ = b.bar.Clear()
	fmt.Fprint(b.terminal, "\r\x1b[K")
}
