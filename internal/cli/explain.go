package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/explain"
)

func explainCommand() *cobra.Command {
	limit := int64(10)
	cmd := onServer(&cobra.Command{
		Use:   "explain REDISKEY",
		Short: "Say what a raw Redis key is, and decode it",
		Long: `Explain takes a key as SCAN, MONITOR or the slow log shows it. It prints the
key's collection, partition, generation and role, its encoding and memory, and
its entries, the first few beside their stored bits. It changes nothing.

The exit status is 1 if the key is absent, damaged or not of shardgen.`,
		Example: `  shardgen explain cities::meta:manifest
  shardgen explain cities::k3f6qa:2697 --limit 100`,
		Args:              takes("REDISKEY"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, s *server, args []string) error {
		if s.partition != nil || s.namespace != "" {
			return wrongCall(s.cmd, errors.New("a raw key names its own namespace and partition: leave out those flags"))
		}
		r, err := explain.Key(ctx, s.conn(), args[0], int(limit))
		if err != nil {
			return err
		}
		if err := show(s.report, r, func(w io.Writer) { printExplanation(w, r) }); err != nil {
			return err
		}
		if r.Problem != "" {
			return finding{errors.New(shownSentence(r.Problem))}
		}
		return nil
	})
	cmd.Flags().Var(count{&limit}, "limit", "print at most N entries")
	// Both flags exist, so hiding them cannot fail.
	_ = cmd.Flags().MarkHidden("namespace")
	_ = cmd.Flags().MarkHidden("partition")
	return cmd
}
