package doctor

import (
	"errors"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A subject is what findings are about: a collection, one partition or a server.
type subject struct {
	*exam
	place dynamic.Place // not set for a server
	name  string
}

func (s subject) report(code, problem, remedy string) {
	s.Findings = append(s.Findings, Finding{Code: code, Subject: s.name, Problem: problem, Remedy: remedy})
}

// reportError makes a finding of an error that the data or the server's settings are to blame for, and returns any other error.
func (s subject) reportError(err error) error {
	switch {
	case errors.Is(err, fault.ErrCorrupt):
		s.report("damaged", err.Error(), "restore it from a backup; or "+s.command("drop"))
	case errors.Is(err, fault.ErrLayoutMismatch):
		s.report("layout", err.Error(), "upgrade shardgen, or use the application's own version of it")
	case errors.Is(err, convert.ErrNeedsApplication):
		s.report("unfinished-migration", "its entries are in a layout that only the application can convert", "call Migrate in the application")
	case wire.NoTime(err):
		s.report("no-time", "it needs the TIME command, which the server does not allow in scripts",
			"add +time to the user's ACL, or use a server that has the command")
	case wire.KeyDenied(err):
		s.skip(s.name + ": this user may not read its keys")
	default:
		return err
	}
	return nil
}

// command writes a call of shardgen on the collection, fit for a shell.
func (s subject) command(name string, flags ...string) string {
	words := append([]string{"shardgen", name}, flags...)
	if s.place.Namespace != "" {
		words = append(words, "--namespace="+quote(s.place.Namespace))
	}
	if strings.HasPrefix(s.place.Prefix, "-") {
		return strings.Join(append(words, "--", quote(s.place.Prefix)), " ")
	}
	return strings.Join(slices.Insert(words, 2, quote(s.place.Prefix)), " ")
}

// quote makes a word safe for a shell.
func quote(word string) string {
	if keyspace.Escape(word) == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
