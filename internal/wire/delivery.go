package wire

import (
	"cmp"
	"errors"
	"sync"

	"github.com/redis/go-redis/v9"
)

var (
	errWithdrawn = errors.New("the command was given up before it was sent")
	errNoReply   = errors.New("no reply came")
)

// delivery follows a write through go-redis, to tell whether the server may have run it.
//
// The write's error cannot tell that. A handshake fails with the same errors as a command does, and a
// hook may return any error before the command or after it. So a delivery takes the place of the
// script's digest or source, which go-redis marshals as it writes the command to a connection.
type delivery struct {
	cmd    *redis.Cmd
	script string // the argument that it replaces

	mu       sync.Mutex
	inFlight bool  // the command has been written, and has had no result since
	settled  bool  // go-redis has no reason to write the command again, so err is its result
	over     bool  // the outcome has been reported
	err      error // the last one that counts
}

// follow puts d among the arguments of a script's call.
func (d *delivery) follow(cmd *redis.Cmd) {
	d.cmd = cmd
	d.script, _ = cmd.Args()[1].(string)
	cmd.Args()[1] = d
}

// String is what go-redis and hooks print.
func (d *delivery) String() string { return d.script }

// MarshalBinary notes that the command is being written. It stops a hook that has returned early from
// sending a command whose caller has been told that it was not sent.
func (d *delivery) MarshalBinary() ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.over {
		return nil, errWithdrawn
	}
	if d.err != nil && !d.settled {
		// This follows a redirect or a failed dial. If the connection breaks, go-redis tells only the commands
		// that hold no error, so the earlier one would be the last word on a write that ran.
		d.cmd.SetErr(nil)
	}
	d.inFlight = true
	return Bytes(d.script), nil
}

// note takes each error, or nil, that go-redis or a hook sets on the command. Only the first one after a
// writing tells what the server did.
func (d *delivery) note(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.inFlight && (err == nil || answered(err)):
		d.err = err
		d.settled = !refused(err) // go-redis follows a redirect by itself.
	case d.inFlight:
		d.err = lostReply{err}
		d.settled = true
	case !d.settled && err != nil:
		d.err = err
	}
	d.inFlight = false
}

// outcome returns the write's error, given whether it has a reply and the error that go-redis reports.
func (d *delivery) outcome(hasReply bool, reported error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.over = true
	switch {
	case d.inFlight && !d.settled:
		return lostReply{cmp.Or(reported, errNoReply)}
	case d.settled && d.err == nil && hasReply:
		return nil
	case hasReply && answered(d.err):
		return lostReply{d.err} // A hook has put this in place of a success.
	}
	return cmp.Or(d.err, reported)
}
