package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dump"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

func restoreCommand() *cobra.Command {
	cmd := onServer(&cobra.Command{
		Use:   "restore PREFIX FILE",
		Short: "Create a collection from a dump",
		Long: `Restore creates a collection from a file that dump wrote, under any prefix and
namespace, on one server or a cluster. It checks the whole file before it
writes anything, and refuses a collection that exists.

No program can open the collection until the restore has finished. If it is
interrupted, running it again with the same dump resumes it. With - as FILE it
reads standard input.`,
		Example: `  shardgen restore cities cities.dump
  shardgen restore cities cities.dump.gz --namespace staging`,
		Args: takes("PREFIX", "FILE"),
	}, func(ctx context.Context, s *server, args []string) error {
		prefix, path := args[0], args[1]
		if prefix == "" {
			return wrongCall(s.cmd, errors.New("PREFIX is empty"))
		}
		if err := s.refuseNamespaceIn(prefix); err != nil {
			return err
		}
		if err := s.restore(ctx, prefix, path); err != nil {
			return err
		}
		c, err := s.open(ctx, prefix, writing)
		if err == nil {
			err = c.RebuildDerived(ctx)
		}
		if err != nil {
			s.cmd.PrintErrf("warning: restore succeeded, but the upkeep after it failed: %s\nRun \"shardgen maintain\".\n", printable(err.Error()))
			return nil
		}
		return showMoved(ctx, s, c, store.Move{})
	})
	takeWholeCollection(cmd)
	return cmd
}

// refuseNamespaceIn refuses a prefix that may be meant as reports print a name, with its namespace in front.
func (s *server) refuseNamespaceIn(prefix string) error {
	namespace, rest, hasColon := strings.Cut(prefix, ":")
	if !hasColon || s.cmd.Flags().Changed("namespace") {
		return nil
	}
	return wrongCall(s.cmd, fmt.Errorf("for a collection in a namespace, write: %s --namespace %s\n"+
		"For a prefix that has a colon in it, add --namespace ''", shown(rest), shown(namespace)))
}

func (s *server) restore(ctx context.Context, prefix, path string) error {
	file, err := openRereadable(ctx, s.report, path)
	if err != nil {
		return interrupted(ctx, err, "nothing was written")
	}
	resumed, err := dump.Restore(ctx, s.conn(), dynamic.Place{Namespace: s.namespace, Prefix: prefix}, file.read)
	file.close()
	if resumed {
		s.cmd.PrintErrln("An earlier restore of this dump was unfinished, and has been resumed.")
	}

	const resume = "no program can open the collection yet; run the same command again to resume, or delete it with \"shardgen drop\""
	_, badFile := errors.AsType[dump.FileError](err)
	switch {
	case errors.Is(err, dump.ErrUnfinished):
		return interrupted(ctx, fmt.Errorf("%s: %w; %s", file.name, err, resume), resume)
	case badFile:
		return finding{fmt.Errorf("%s %w (nothing was written)", file.name, err)}
	case errors.Is(err, store.ErrExists):
		return finding{fmt.Errorf("%w; restore under another prefix or --namespace, or first delete it with \"shardgen drop\"", err)}
	case errors.Is(err, store.ErrOvertaken):
		return fmt.Errorf("%w, which has stopped. Either another process has finished the same restore, or the server has lost keys "+
			"and a program has created the collection; unless it is the first, delete it with \"shardgen drop\" and restore again", err)
	case err != nil:
		return interrupted(ctx, fmt.Errorf("%s: %w", file.name, err), "run the same command again")
	}
	return nil
}
