package shardtest

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
)

// miniredis lets a new command neither take its lock nor join a transaction. A
// script does both, so an added command that comes from a client is routed
// through lockScript, and runs when the script calls back. Lua would round
// integers above 2^53 and limits the number of arguments, so the command and
// its reply each pass through it as one opaque string.
const (
	lockedCommand = "SHARDTEST.LOCKED"
	lockScript    = "return redis.call('" + lockedCommand + "', ARGV[1])"
)

// A command is one that miniredis lacks or gets wrong, built from those that it
// has. It returns its reply in RESP.
type command func(call caller, args []string) string

// A caller runs one of miniredis's own commands.
type caller func(args ...string) (any, error)

var commands = map[string]command{
	"BITFIELD":    bitfield,
	"BITFIELD_RO": bitfieldReadOnly,
	"OBJECT":      objectEncoding,
	"PFADD":       createHLL,
	"PFCOUNT":     countUnion,
}

// An extension sees every command before miniredis does.
type extension struct {
	srv     *server.Server
	clock   *clock
	secret  string         // names our own peers, and marks wrapped replies
	wrapped *regexp.Regexp // matches a wrapped reply
	conns   sync.Map       // *server.Peer to *conn; the peers of scripts are not in it
}

// A conn is the state of one client, used only by the goroutine that serves it.
type conn struct {
	inMulti    bool
	hasWrapped bool // the transaction's reply will need unwrapping
}

func extend(mini *miniredis.Miniredis) error {
	secret := rand.Text()
	e := &extension{
		srv:     mini.Server(),
		clock:   &clock{mini: mini},
		secret:  secret,
		wrapped: regexp.MustCompile(`\+` + secret + `[0-9a-f]*\r\n`),
	}
	e.srv.SetPreHook(e.intercept)
	return errors.Join(
		e.srv.Register("BITFIELD", e.serve),
		e.srv.Register("BITFIELD_RO", e.serve),
		e.srv.Register(lockedCommand, e.serveLocked),
	)
}

// intercept reports whether it has answered the command.
func (e *extension) intercept(p *server.Peer, name string, args ...string) bool {
	if p.ClientName == e.secret {
		return false
	}
	e.clock.observe(name, args)
	if c := e.conn(p); c != nil {
		e.clock.advance()
		if e.followTransaction(p, c, name, args) {
			return true
		}
	}
	switch {
	case name == "OBJECT" && len(args) == 2 && strings.EqualFold(args[0], "ENCODING"),
		name == "PFADD" && len(args) == 1,
		name == "PFCOUNT" && len(args) > 1:
		e.serve(p, name, args)
	case name == "EVAL_RO" || name == "EVALSHA_RO":
		// miniredis takes TIME for a write, and would refuse it.
		e.srv.Dispatch(p, append([]string{strings.TrimSuffix(name, "_RO")}, args...))
	case repliesWithScores(name, args) && e.conn(p) == nil:
		p.WriteRaw(plainScores(e.caller(p), name, args))
	case name == "MEMORY" && len(args) == 4 && strings.EqualFold(args[2], "SAMPLES"):
		e.srv.Dispatch(p, []string{name, args[0], args[1]})
	default:
		return false
	}
	return true
}

// conn returns nil for a script's peer. Only a client's peer starts with no context.
func (e *extension) conn(p *server.Peer) *conn {
	if c, ok := e.conns.Load(p); ok {
		return c.(*conn)
	}
	if p.Ctx != nil {
		return nil
	}
	c := &conn{}
	e.conns.Store(p, c)
	p.OnDisconnect(func() { e.conns.Delete(p) })
	return c
}

// followTransaction keeps c current, and reports whether it has answered.
func (e *extension) followTransaction(p *server.Peer, c *conn, name string, args []string) bool {
	if len(args) > 0 {
		return false
	}
	switch name {
	case "MULTI":
		c.inMulti = true
	case "EXEC", "DISCARD":
		hasWrapped := c.hasWrapped
		*c = conn{}
		if hasWrapped {
			p.WriteRaw(e.unwrap(e.dispatch(p, name)))
			return true
		}
	}
	return false
}

// serve answers an added command.
func (e *extension) serve(p *server.Peer, name string, args []string) {
	c := e.conn(p)
	// A script holds the lock already, and BITFIELD_RO is a single GET.
	if c == nil || name == "BITFIELD_RO" && !c.inMulti {
		p.WriteRaw(commands[name](e.caller(p), args))
		return
	}
	words := []string{name}
	for _, arg := range args {
		words = append(words, hex.EncodeToString([]byte(arg)))
	}
	c.hasWrapped = c.inMulti
	reply := e.dispatch(p, "EVAL", lockScript, "0", strings.Join(words, " "))
	p.WriteRaw(e.unwrap(reply))
}

// serveLocked answers lockedCommand, which lockScript calls while it holds the lock.
func (e *extension) serveLocked(p *server.Peer, _ string, packed []string) {
	words := strings.Split(strings.Join(packed, " "), " ")
	run, ok := commands[words[0]]
	if !ok || e.conn(p) != nil {
		p.WriteError("ERR " + lockedCommand + " is internal to shardtest")
		return
	}
	var args []string
	for _, word := range words[1:] {
		args = append(args, unhex(word))
	}
	reply := run(e.caller(p), args)
	p.WriteInline(e.secret + hex.EncodeToString([]byte(reply)))
}

// unwrap replaces each reply that serveLocked wrapped with the reply itself.
func (e *extension) unwrap(reply string) string {
	return e.wrapped.ReplaceAllStringFunc(reply, func(line string) string {
		return unhex(line[len("+")+len(e.secret) : len(line)-len("\r\n")])
	})
}

// unhex decodes what this file encoded.
func unhex(s string) string {
	b, _ := hex.DecodeString(s)
	return string(b)
}

// dispatch runs a command in p's database and transaction, and returns the
// reply instead of sending it.
func (e *extension) dispatch(p *server.Peer, args ...string) string {
	var reply bytes.Buffer
	own := server.NewPeer(bufio.NewWriterSize(&reply, 64))
	own.Ctx = p.Ctx
	own.ClientName = e.secret
	own.Resp3 = p.Resp3 && args[0] == "EXEC" // ParseReply, which reads the others, knows only RESP2
	e.srv.Dispatch(own, args)
	own.Flush()
	p.Ctx = own.Ctx
	return reply.String()
}

func (e *extension) caller(p *server.Peer) caller {
	return func(args ...string) (any, error) {
		return server.ParseReply(bufio.NewReader(strings.NewReader(e.dispatch(p, args...))))
	}
}
