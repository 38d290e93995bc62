package wire

import (
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// temporaryRefusals holds the replies of a server that did nothing and may well agree in a moment.
var temporaryRefusals = []string{
	"LOADING", "TRYAGAIN", "CLUSTERDOWN", "MASTERDOWN", "READONLY", "BUSY ", "NOREPLICAS", "MOVED ", "ASK ",
	"max number of clients",
}

// temporaryErrors holds go-redis's reasons for not sending a command that may well pass in a moment.
var temporaryErrors = []error{
	redis.ErrPoolTimeout, redis.ErrPoolExhausted, redis.ErrClusterTopologyUnhealthy, redis.ErrTemporarilyNotAvailable,
}

// unusableConnections holds the texts of go-redis's unexported errors for a connection that it must replace.
var unusableConnections = []string{"redis: connection is not usable", "redis: connection not available", "redis: connection unusable"}

// lostReply is the error of a command that was written to a connection, and so may have run.
type lostReply struct{ error }

func (e lostReply) Unwrap() error { return e.error }

// clientError is an error of the client itself, such as a hook's refusal or an untrusted certificate.
// Trying again would not help, and would defeat a circuit breaker.
type clientError struct{ error }

func (e clientError) Unwrap() error { return e.error }

// answered reports whether an error is a server's reply.
func answered(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}

// refused reports whether an error says that a command did not run, for a reason that may pass.
func refused(err error) bool {
	if answered(err) {
		return slices.ContainsFunc(temporaryRefusals, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
	}
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" ||
		slices.ContainsFunc(temporaryErrors, func(temporary error) bool { return errors.Is(err, temporary) })
}

// lost reports whether an error says that a connection broke or timed out.
func lost(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op == "read" || op.Op == "write" || op.Op == "set" // TLS gives its alerts other names.
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return true
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe) ||
		errors.Is(err, net.ErrClosed) ||
		slices.ContainsFunc(unusableConnections, func(text string) bool { return strings.Contains(err.Error(), text) })
}

// Unavailable reports whether an error is about reaching a server, and not about what a command asked for:
// an outage, a lost reply, or an error of the client itself. The next command would probably fail too.
func Unavailable(err error) bool {
	_, ofClient := errors.AsType[clientError](err)
	_, replyLost := errors.AsType[lostReply](err)
	return ofClient || replyLost || Outage(err)
}

// WrongType reports whether a command met a key of another type. Inside a script some servers put
// other words in front of the code.
func WrongType(err error) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && strings.Contains(reply.Error(), "WRONGTYPE")
}

// OutOfMemory reports whether the server refused a command because it is at its maxmemory.
func OutOfMemory(err error) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && strings.Contains(reply.Error(), "OOM command not allowed")
}

// codes are the first words of the error replies that our scripts make.
var codes = map[string]error{"CORRUPT": fault.ErrCorrupt, "RANGE": fault.ErrOutOfRange, "EXPIRED": fault.ErrExpired}

// translate gives an error reply its sentinel or its remedy, if it has one. Any other error is the client's.
func translate(err error) error {
	reply, ok := errors.AsType[redis.Error](err)
	if !ok {
		return clientError{err}
	}
	code, cause, _ := strings.Cut(reply.Error(), " ")
	if sentinel := codes[code]; sentinel != nil {
		return fmt.Errorf("%w: %s", sentinel, cause)
	}
	if NoTime(err) {
		return explainNoTime(err)
	}
	if OutOfMemory(err) {
		return fmt.Errorf("the server is at its maxmemory; free some memory or raise the limit, then try again: %w", err)
	}
	return err
}
