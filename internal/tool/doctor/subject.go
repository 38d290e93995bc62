package doctor

import (
	"errors"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A subject is what findings are about: a collection, one partition or a server.
type subject struct {
	*exam
	place dynamic.Place // not set for a server
	name  string

	partition []string // the flags that pick it, for a partition
}

func (s subject) report(code, problem, remedy string) {
	s.Findings = append(s.Findings, Finding{Code: code, Subject: s.name, Problem: problem, Remedy: remedy})
}

func (s subject) hint(code, problem, remedy string) {
	s.Hints = append(s.Hints, Finding{Code: code, Subject: s.name, Problem: problem, Remedy: remedy})
}

// reportError makes a finding of an error that the data or the server's settings are to blame for, and returns any other error.
func (s subject) reportError(err error) error {
	switch {
	case errors.Is(err, fault.ErrCorrupt):
		s.report("damaged", err.Error(), "restore it from a backup; or "+s.command("drop"))
	case errors.Is(err, store.ErrRestoring):
		s.report("unfinished-restore", "it is only partly restored, so no program can open it",
			"wait for shardgen restore, or run that again if it was interrupted; or "+s.command("drop"))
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
