package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/shardgen/shardgen/internal/tool/adopt"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// statusEvery is how often adopt --follow prints its status, as long as the source changes.
const statusEvery = 5 * time.Second

// A statusPrinter writes the lines of adopt --follow.
type statusPrinter struct {
	out      io.Writer
	progress bar
	problems func() // prints those that are due

	last      adopt.Status // that was printed
	printedAt time.Time
	lag       time.Duration // the longest since then
	wasBusy   bool          // the last line had changes
	behind    string        // why, if the last line said so
}

func (a *adoption) follow(ctx context.Context, s *server, job *adopt.Job, d destination) (adopt.Result, error) {
	p := &statusPrinter{out: s.cmd.OutOrStdout(), progress: a.progress, problems: func() { a.summarize(s.cmd.ErrOrStderr()) }}
	if s.json {
		p.out = s.cmd.ErrOrStderr()
	}
	return job.Follow(ctx, adopt.Following{
		Open:     func(ctx context.Context) (*dynamic.Collection, error) { return s.openSchema(ctx, d.spec, writing) },
		CaughtUp: p.caughtUp,
		Applied:  p.applied,
		Restart:  p.restart,
	})
}

// caughtUp also prints what the copy has lost, while there is still time to change the schema.
func (p *statusPrinter) caughtUp(copied adopt.Result, status adopt.Status) {
	p.print("caught up", status)
	table := newTable(p.out)
	printLosses(table, copied)
	_ = table.Flush() // A status that cannot be printed is no reason to stop.
}

// applied prints nothing while the source is idle, after one line that says so.
func (p *statusPrinter) applied(status adopt.Status) {
	p.lag = max(p.lag, status.Lag)
	if time.Since(p.printedAt) < statusEvery {
		return
	}
	status.Lag = p.last.Lag
	isBusy := status != p.last
	status.Lag = p.lag
	switch {
	case isBusy:
		p.print("following", status)
	case p.wasBusy:
		p.print("idle", status)
	default:
		p.printedAt = time.Now()
		p.lag = 0
	}
	p.wasBusy = isBusy
}

func (p *statusPrinter) print(state string, status adopt.Status) {
	p.progress.end()
	p.problems()
	fmt.Fprintf(p.out, "%s %s: lag %s; written %s, deleted %s, left out %s", time.Now().Format(time.TimeOnly), state,
		status.Lag.Round(time.Millisecond), grouped(status.Written), grouped(status.Deleted), grouped(status.Misfits))
	if status.Rounded > 0 {
		fmt.Fprintf(p.out, ", rounded %s", grouped(status.Rounded))
	}
	if status.ExpiryDropped > 0 {
		fmt.Fprintf(p.out, ", expiry dropped %s", grouped(status.ExpiryDropped))
	}
	fmt.Fprintln(p.out)
	p.last = status
	p.behind = ""
	p.printedAt = time.Now()
	p.lag = 0
}

// restart prints a cause once, however long an outage lasts.
func (p *statusPrinter) restart(cause error) {
	if cause.Error() == p.behind {
		return
	}
	p.behind = cause.Error()
	p.progress.end()
	fmt.Fprintf(p.out, "%s behind: %v; copying and pruning again\n", time.Now().Format(time.TimeOnly), cause)
}
