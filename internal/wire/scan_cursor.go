package wire

import (
	"context"
	"errors"
	"fmt"
)

// A cursor's value means something to one server process only. Any other skips keys without an error, and
// go-redis redials silently. So all the pages of a pass go over one connection, and a pass whose
// connection breaks starts again.

// maxSetbacks is how many attempts in a row may read pages and get no further, and still earn a new
// retry period.
const maxSetbacks = 4

var (
	errBroken     = errors.New("the connection broke")
	errSlotsMoved = errors.New("some of the cluster's slots kept moving, or have no master within reach")
)

// temporary reports whether another attempt at a scan may succeed.
func temporary(err error) bool {
	return errors.Is(err, errBroken) || errors.Is(err, errSlotsMoved) || refused(err) || lost(err)
}

// rejected reports whether an error is a server's last word on a command.
func rejected(err error) bool { return answered(err) && !refused(err) }

// progress counts what the attempts at a scan have achieved.
type progress struct {
	pages    int
	advances int // steps that no earlier attempt had made
}

// persist repeats an attempt at a scan until it succeeds, or has got no further for the retry period.
func (c *Client) persist(ctx context.Context, what string, p *progress, attempt func(context.Context) error) error {
	var retry Backoff
	var lastFailure error
	for setbacks := 0; ; {
		before := *p
		err := attempt(ctx)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return c.Interrupted(ctx, lastFailure)
		case !temporary(err):
			return translate(err)
		}
		lastFailure = err
		c.server.reloadSlots(ctx)

		setbacks++
		if p.advances > before.advances {
			setbacks = 0
		}
		if setbacks == 0 || p.pages > before.pages && setbacks <= maxSetbacks {
			retry = Backoff{}
			if errors.Is(err, errSlotsMoved) { // That is no outage, so it needs no retry period.
				continue
			}
		}
		if retry.WaitWithin(ctx, c.RetryPeriod(ctx)) {
			continue
		}
		if ctx.Err() != nil {
			return c.Interrupted(ctx, lastFailure)
		}
		return outageError{fmt.Errorf("%s is incomplete: %w; try again once the servers are steady", what, err)}
	}
}

// A cursor reads the pages of SCAN or a command like it, in any number of passes.
type cursor struct {
	page     func(at string) *Command
	visit    func(texts []string) bool
	maxPages int // of a pass, or 0 for no limit

	progress progress
	longest  map[string]int // the most pages that a pass has read, by master
	held     [][]string     // pages that visit has yet to see
	stopped  bool           // visit wants no more
	cut      bool           // a pass ended at maxPages
}

// on calls pass with one connection to a master, and then shows visit the pages that were held back.
func (c *cursor) on(ctx context.Context, m master, pass func(connection) error) error {
	err := m.pin(ctx, pass)
	c.release()
	return err
}

// read makes one pass. While the connection is the last of its pool it holds the pages back, since visit
// may send commands too.
func (c *cursor) read(ctx context.Context, m master, conn connection) error {
	const start = "0" // also the end
	at := start
	for pages := 1; ; pages++ {
		page := c.page(at)
		if err := conn(ctx, page); err != nil {
			return err
		}
		c.count(m, pages)
		if texts := page.At(1).Texts(); len(texts) > 0 {
			c.held = append(c.held, texts)
		}
		if len(c.held) > 0 && m.hasSpare() {
			c.release()
		}
		at = page.At(0).Text()
		switch {
		case at == "":
			return errors.New("the reply to a scan has no cursor; does a hook of the client drop commands?")
		case at == start || c.stopped:
			return nil
		case pages == c.maxPages:
			c.cut = true
			return nil
		}
	}
}

func (c *cursor) count(m master, pages int) {
	if c.longest == nil {
		c.longest = map[string]int{}
	}
	c.progress.pages++
	if pages > c.longest[m.name] {
		c.longest[m.name] = pages
		c.progress.advances++
	}
}

func (c *cursor) release() {
	for _, texts := range c.held {
		c.stopped = c.stopped || !c.visit(texts)
	}
	c.held = nil
}
