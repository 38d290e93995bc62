package wire

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// temporaryRefusals holds the replies of a server that did nothing and may well agree in a moment.
var temporaryRefusals = []string{
	"LOADING", "TRYAGAIN", "CLUSTERDOWN", "MASTERDOWN", "READONLY", "BUSY ", "NOREPLICAS", "MOVED ", "ASK ",
	"max number of clients",
}

// refused reports whether a command certainly did not run, for a reason that may pass.
func refused(err error) bool {
	for _, prefix := range temporaryRefusals {
		if redis.HasErrorPrefix(err, prefix) {
			return true
		}
	}
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" ||
		errors.Is(err, redis.ErrPoolTimeout) || errors.Is(err, redis.ErrPoolExhausted)
}

// lost reports whether a command may have run although no reply came.
func lost(err error) bool {
	_, answered := errors.AsType[redis.Error](err)
	return !answered && !refused(err) && !errors.Is(err, redis.ErrClosed)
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

// translate gives an error reply its sentinel or its remedy, if it has one.
func translate(err error) error {
	code, cause, _ := strings.Cut(err.Error(), " ")
	if sentinel := codes[code]; sentinel != nil {
		return fmt.Errorf("%w: %s", sentinel, cause)
	}
	if OutOfMemory(err) {
		return fmt.Errorf("the server is at its maxmemory; free some memory or raise the limit, then try again: %w", err)
	}
	return err
}
