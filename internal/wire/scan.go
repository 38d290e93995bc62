package wire

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

// scanPage is the number of keys that one SCAN looks at, in about a millisecond.
const scanPage = 1000

// ScanOptions are the choices of [Client.ScanWith].
type ScanOptions struct {
	// Limit, if positive, ends the scan of each master after about that many of its keys, matching or not.
	Limit int
	// Disconnected, if not nil, is called when a master has gone out of reach. Another server may take its
	// place, and lack its last writes.
	Disconnected func()
}

// Scan calls visit for the keys that match pattern on every master, until visit returns false. Unless it
// returns an error, it has shown every key that existed throughout, whatever became of servers and slots.
// A key may come twice; see [Seen].
func (c *Client) Scan(ctx context.Context, pattern string, visit func(key string) bool) error {
	_, err := c.ScanWith(ctx, pattern, ScanOptions{}, visit)
	return err
}

// ScanPages is like [Client.Scan] for the wanted keys. It shows visit each of them once, in pages of some size, of which the
// last may be empty. It ends at the first error of visit.
func (c *Client) ScanPages(ctx context.Context, pattern string, size int, wanted func(key string) bool, visit func(keys []string) error) (err error) {
	var keys []string
	var seen Seen
	scanErr := c.Scan(ctx, pattern, func(key string) bool {
		if wanted(key) && seen.Add(key) {
			keys = append(keys, key)
		}
		if len(keys) == size {
			err = visit(keys)
			keys = nil
		}
		return err == nil
	})
	if err := cmp.Or(err, scanErr); err != nil {
		return err
	}
	return visit(keys)
}

// ScanWith is like [Client.Scan]. It reports whether the limit may have hidden keys that visit wanted.
func (c *Client) ScanWith(ctx context.Context, pattern string, o ScanOptions, visit func(key string) bool) (cut bool, err error) {
	s := &keyScan{server: c.server, pattern: pattern, disconnected: o.Disconnected}
	s.cursor = cursor{
		maxPages: (o.Limit + scanPage - 1) / scanPage,
		page: func(at string) *Command {
			return Plain("scan", at, "match", pattern, "count", scanPage)
		},
		visit: func(keys []string) bool {
			for _, key := range keys {
				if !visit(key) {
					return false
				}
			}
			return true
		},
	}
	err = c.persist(ctx, "the scan for "+pattern, &s.progress, s.round)
	return s.cut && !s.stopped, err
}

// A keyScan passes over masters until it has covered the keyspace.
type keyScan struct {
	cursor
	server       server
	pattern      string
	disconnected func()
	coverage     coverage
}

// round makes a pass over each master that has something left to show.
func (s *keyScan) round(ctx context.Context) error {
	masters, err := s.server.masters(ctx, literalPrefix(s.pattern))
	if err != nil {
		return err
	}
	failure := errSlotsMoved
	for _, m := range masters {
		err := s.on(ctx, m, func(conn connection) error { return s.pass(ctx, m, conn) })
		switch {
		case s.stopped || s.coverage.complete(masters):
			return nil
		case err == nil:
		case ctx.Err() != nil || !temporary(err):
			return err
		default: // The other masters may have taken over its slots.
			failure = err
			if s.disconnected != nil && !errors.Is(err, errSlotsMoved) {
				s.disconnected()
			}
		}
	}
	return failure
}

// pass scans one master, and notes what that has covered.
func (s *keyScan) pass(ctx context.Context, m master, conn connection) error {
	before, err := readHolding(ctx, m, conn)
	if err != nil || !s.coverage.needs(m, before) {
		return err
	}
	if err := s.read(ctx, m, conn); err != nil || s.stopped {
		return err
	}
	after, err := readHolding(ctx, m, conn)
	if err != nil {
		return err
	}
	if s.coverage.add(m, before, after) {
		s.progress.advances++
	}
	return nil
}

// literalPrefix returns the start that all the matches of a pattern share, short of any hash tag.
func literalPrefix(pattern string) string {
	if end := strings.IndexAny(pattern, `*?[\{`); end >= 0 {
		return pattern[:end]
	}
	return pattern
}
