package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/explain"
)

func explainCommand() *cobra.Command {
	limit := int64(10)
	cmd := onServer(&cobra.Command{
		Use:   "explain {REDISKEY | PREFIX KEY}",
		Short: "Decode a raw Redis key, or show where an entry is stored",
		Long: `Explain takes a key as SCAN, MONITOR or the slow log shows it. It prints the
key's collection, partition, generation and role, its encoding and memory, and
its entries, the first few beside their stored bits. It changes nothing.

With a prefix and a key of a map or a set, it shows that entry's shard and
bucket, its bytes, and the commands that read and write it.

The exit status is 1 if the key is absent, damaged or not of shardgen.`,
		Example: `  shardgen explain cities::meta:manifest
  shardgen explain cities::k3f6qa:2697 --limit 100
  shardgen explain cities 3143244`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return takes("REDISKEY")(cmd, args)
			}
			return takes("PREFIX", "KEY")(cmd, args)
		},
	}, func(ctx context.Context, s *server, args []string) error {
		r, err := explanation(ctx, s, args, int(limit))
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
	return cmd
}

// explanation is of a raw Redis key, or of an entry if the arguments are a prefix and a key.
func explanation(ctx context.Context, s *server, args []string, limit int) (*explain.Report, error) {
	if len(args) == 1 {
		if s.partition != nil || s.namespace != "" {
			return nil, wrongCall(s.cmd, errors.New("a raw key names its own namespace and partition: leave out those flags"))
		}
		return explain.Key(ctx, s.conn(), args[0], limit)
	}
	c, err := s.open(ctx, args[0], reading)
	if err != nil {
		return nil, err
	}
	if err := s.needOneStore(c); err != nil {
		return nil, err
	}
	key, err := c.Key.Parse(args[1])
	if err != nil {
		return nil, fmt.Errorf("a key of %s: %w", c.Name, err)
	}
	return explain.Locate(ctx, s.conn(), c, key)
}
