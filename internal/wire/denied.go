package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// denials holds, in lower case, the words in which servers refuse a command as such. They differ
// by version, and inside a script.
var denials = []string{
	"no permissions to run the", "can't run this command",
	"unknown command", "unknown redis command", "unknown subcommand",
}

// Denied reports whether the server does not know a command, or does not let this user run it.
func Denied(err error) bool {
	reply, ok := errors.AsType[redis.Error](err)
	if !ok {
		return false
	}
	text := strings.ToLower(reply.Error())
	if strings.HasPrefix(text, "noperm") && !strings.Contains(text, "key") { // A managed service may word it its own way.
		return true
	}
	return slices.ContainsFunc(denials, func(words string) bool { return strings.Contains(text, words) })
}

// KeyDenied reports whether the server does not let this user reach a command's key.
func KeyDenied(err error) bool { return redis.HasErrorPrefix(err, "NOPERM") && !Denied(err) }

// DoOptional is like [Client.Do] for commands that the caller can do without. One that is [Denied]
// keeps its Err, and is no failure of the call.
func (c *Client) DoOptional(ctx context.Context, commands ...*Command) error {
	_ = c.Do(ctx, commands...) // Each command has its own error.
	for _, command := range commands {
		if command.Err != nil && !Denied(command.Err) {
			return command.Err
		}
	}
	return nil
}

// noTimeCode starts the error reply of a script that could not run TIME.
const noTimeCode = "NOTIME"

// NoTime reports whether a script failed because it could not run TIME. It has then written nothing.
func NoTime(err error) bool { return redis.HasErrorPrefix(err, noTimeCode) }

// explainNoTime gives such an error its remedy.
func explainNoTime(err error) error {
	return fmt.Errorf("this needs the TIME command, which the server does not allow in scripts; "+
		"add +time to the user's ACL, or use a server that has the command: %w", err)
}
