package wire

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
)

// With three pipelines out, the server works on one while another is filled and a third is read.
const (
	sharedFlights = 3
	sharedLimit   = 256
)

// combiner sends the single commands of concurrent callers together. It has no goroutine of its own:
// a caller that finds a flight free sends all that is waiting, and then passes the flight on.
type combiner struct {
	mu      sync.Mutex
	waiting []*rider
	flights int
}

type rider struct {
	command *Command
	lead    chan bool // true: it has been passed a flight; false: its command has been run
}

// errAbandoned is what is left to the others if sending panics, as a hook might.
var errAbandoned = errors.New("the shared pipeline was abandoned")

var riders = sync.Pool{New: func() any { return &rider{lead: make(chan bool, 1)} }}

// Combine makes concurrent single commands share pipelines. Call it before the first command.
func (c *Client) Combine() { c.combiner = new(combiner) }

// run has send run a command. It reports false if ctx ended before the command was sent; after that
// it waits for the reply, since the pipeline is others' too.
func (c *combiner) run(ctx context.Context, command *Command, send func(context.Context, []*Command)) bool {
	r, _ := riders.Get().(*rider)
	defer func() { r.command = nil; riders.Put(r) }()
	r.command = command

	c.mu.Lock()
	lead, busy := c.flights < sharedFlights, c.flights > 0
	if lead {
		c.flights++
	} else {
		c.waiting = append(c.waiting, r)
	}
	c.mu.Unlock()
	if !lead {
		select {
		case lead = <-r.lead:
		case <-ctx.Done():
			if c.leave(r) {
				return false
			}
			lead = <-r.lead
		}
		if !lead {
			return true
		}
	}
	if busy {
		runtime.Gosched() // The callers that have just been answered get in line.
	}
	c.fly(ctx, command, send)
	return true
}

func (c *combiner) leave(r *rider) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.Index(c.waiting, r)
	if i >= 0 {
		c.waiting = slices.Delete(c.waiting, i, i+1)
	}
	return i >= 0
}

func (c *combiner) fly(ctx context.Context, own *Command, send func(context.Context, []*Command)) {
	c.mu.Lock()
	n := min(len(c.waiting), sharedLimit)
	aboard := c.waiting[:n:n]
	c.waiting = c.waiting[n:]
	c.mu.Unlock()

	commands := append(make([]*Command, 0, 1+n), own)
	for _, r := range aboard {
		commands = append(commands, r.command)
		r.command.Err = errAbandoned
	}
	if n > 0 {
		ctx = context.WithoutCancel(ctx)
	}
	defer func() {
		for _, r := range aboard {
			r.lead <- false
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if len(c.waiting) == 0 {
			c.flights--
			return
		}
		c.waiting[0].lead <- true
		c.waiting = c.waiting[1:]
	}()
	send(ctx, commands)
}
