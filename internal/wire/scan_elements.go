package wire

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// ScanElements shows visit the pages of one key's HSCAN, SSCAN or ZSCAN, until visit returns false. It is
// as complete as [Client.Scan], and an element may come twice.
func (c *Client) ScanElements(ctx context.Context, verb, key string, visit func(texts []string) bool) error {
	s := &elementScan{server: c.server, key: key}
	s.cursor = cursor{
		page:  func(at string) *Command { return Plain(verb, key, at, "count", scanPage) },
		visit: visit,
	}
	return c.persist(ctx, fmt.Sprintf("the scan of %q", key), &s.progress, s.attempt)
}

// An elementScan follows a key to the master that has it.
type elementScan struct {
	cursor
	server server
	key    string
}

func (s *elementScan) attempt(ctx context.Context) error {
	owners, err := s.server.mastersFor(ctx, s.key)
	if err != nil {
		return err
	}
	err = s.readFromAny(ctx, owners, func(conn connection) connection { return conn })
	if !redis.HasErrorPrefix(err, "ASK ") {
		return err
	}
	// The key has left a slot that is migrating. Only the master that imports the slot accepts ASKING.
	masters, err := s.server.masters(ctx, literalPrefix(s.key))
	if err != nil {
		return err
	}
	return s.readFromAny(ctx, masters, asking)
}

// readFromAny makes a pass on the first master that serves the key. If none does, it returns the error
// that says most.
func (s *elementScan) readFromAny(ctx context.Context, masters []master, adapt func(connection) connection) error {
	failure := errSlotsMoved
	for _, m := range masters {
		err := s.on(ctx, m, func(conn connection) error { return s.read(ctx, m, adapt(conn)) })
		switch {
		case s.stopped:
			return nil
		case err == nil || ctx.Err() != nil || !temporary(err):
			return err
		case errors.Is(failure, errSlotsMoved) && !redis.HasErrorPrefix(err, "MOVED "), redis.HasErrorPrefix(err, "ASK "):
			failure = err
		}
	}
	return failure
}

// asking sends ASKING before each command.
func asking(conn connection) connection {
	return func(ctx context.Context, command *Command) error {
		if err := conn(ctx, Plain("asking")); err != nil {
			return err
		}
		return conn(ctx, command)
	}
}
