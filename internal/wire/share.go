package wire

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
)

const (
	// With three pipelines out, the server works on one while another is filled and a third is read.
	sharedPipelines = 3
	// maxWaiters is how many waiting commands one pipeline takes along.
	maxWaiters = 256
)

// sharer sends the single commands of concurrent callers together. It has no goroutine of its own. A
// caller that may start a pipeline sends its own command and those that are waiting, and then hands
// its turn to the next waiter.
type sharer struct {
	mu        sync.Mutex
	waiting   []*waiter
	pipelines int // in progress
}

// waiter is a caller whose command has not been sent.
type waiter struct {
	command *Command
	wake    chan wakeReason
}

type wakeReason int

const (
	commandRan wakeReason = iota // another caller has run the waiter's command
	yourTurn                     // the waiter must send the next pipeline
	gaveUp                       // the waiter's context ended before its command was taken
)

// errAbandoned is what the waiters get if sending panics, as a hook might.
var errAbandoned error = lostReply{errors.New("the shared pipeline was abandoned")}

var waiters = sync.Pool{New: func() any { return &waiter{wake: make(chan wakeReason, 1)} }}

// SharePipelines makes concurrent single commands share pipelines. Call it before the first command.
func (c *Client) SharePipelines() { c.sharer = new(sharer) }

// run has send run a command. It reports false if ctx ended before the command was sent. Once the
// command is sent, run waits for the reply whatever ctx does, since other callers share the pipeline.
func (s *sharer) run(ctx context.Context, command *Command, send func(context.Context, []*Command)) bool {
	w, _ := waiters.Get().(*waiter)
	w.command = command
	defer func() {
		w.command = nil
		waiters.Put(w)
	}()

	s.mu.Lock()
	others := s.pipelines
	if others < sharedPipelines {
		s.pipelines++
	} else {
		s.waiting = append(s.waiting, w)
	}
	s.mu.Unlock()

	if others >= sharedPipelines {
		if reason := s.wait(ctx, w); reason != yourTurn {
			return reason == commandRan
		}
	}
	if others > 0 {
		runtime.Gosched() // This lets the callers that have just been answered get in line.
	}
	s.sendPipeline(ctx, command, send)
	return true
}

func (s *sharer) wait(ctx context.Context, w *waiter) wakeReason {
	select {
	case reason := <-w.wake:
		return reason
	case <-ctx.Done():
	}
	if s.leave(w) {
		return gaveUp
	}
	return <-w.wake
}

// leave takes a waiter out of the line. It reports false if another caller has taken it out first.
func (s *sharer) leave(w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.waiting, w)
	if i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
	return i >= 0
}

func (s *sharer) sendPipeline(ctx context.Context, own *Command, send func(context.Context, []*Command)) {
	s.mu.Lock()
	n := min(len(s.waiting), maxWaiters)
	taken := s.waiting[:n:n]
	s.waiting = s.waiting[n:]
	s.mu.Unlock()

	commands := append(make([]*Command, 0, 1+n), own)
	for _, w := range taken {
		commands = append(commands, w.command)
		w.command.Err = errAbandoned
	}
	if n > 0 {
		ctx = context.WithoutCancel(ctx)
	}
	defer s.finishPipeline(taken)
	send(ctx, commands)
}

// finishPipeline wakes the waiters whose commands have run, and hands the turn to the next in line.
func (s *sharer) finishPipeline(taken []*waiter) {
	for _, w := range taken {
		w.wake <- commandRan
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		s.pipelines--
		return
	}
	s.waiting[0].wake <- yourTurn
	s.waiting = s.waiting[1:]
}
