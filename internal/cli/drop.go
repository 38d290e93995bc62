package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

func dropCommand() *cobra.Command {
	var yes, orphans bool
	cmd := onServer(&cobra.Command{
		Use:   "drop PREFIX",
		Short: "Delete a collection with all its keys",
		Long: `Drop deletes every key of a collection, its partitions and its manifest, even
one that is damaged. It asks first, unless given --yes. Stop the programs that
use the collection before, or they will create it again.`,
		Example: "  shardgen drop cities --namespace staging --yes",
		Args:    takes("PREFIX"),
	}, func(ctx context.Context, s *server, args []string) error {
		name := keyspace.Collection(s.namespace, args[0])
		if s.partition != nil {
			return wrongCall(s.cmd, errors.New("drop deletes a whole collection: leave out --partition"))
		}
		what := "all data of " + name.String()
		if orphans {
			what = "the orphans of " + name.String()
		}
		if !yes && !confirm(ctx, s.cmd, what) {
			return errors.New("nothing was deleted; to drop without being asked, pass --yes")
		}
		drop := dynamic.Drop
		if orphans {
			drop = dynamic.DropStrays
		}
		progress := s.progress("deleting", unknownTotal)
		n, err := drop(ctx, s.conn(), dynamic.Place{Namespace: s.namespace, Prefix: args[0]}, progress.add)
		progress.end()
		switch {
		case err != nil:
			return interrupted(ctx, err, "part of the collection is gone; run the same command again to delete the rest")
		case n == 0 && !orphans:
			return fmt.Errorf("%w %s", dynamic.ErrNoCollection, name)
		}
		return show(s.report, struct {
			Keys int64 `json:"keys"`
		}{n}, func(w io.Writer) {
			fmt.Fprintf(w, "Dropped %s. Keys deleted: %s.\n", strings.TrimPrefix(what, "all data of "), grouped(n))
		})
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&orphans, "orphans", false, "delete only the keys that doctor calls orphans")
	return cmd
}

func confirm(ctx context.Context, cmd *cobra.Command, what string) bool {
	cmd.PrintErrf("Delete %s for good? [y/N] ", what)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case answer := <-answers:
		return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
	case <-ctx.Done():
		cmd.PrintErrln()
		return false
	}
}
