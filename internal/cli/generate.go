package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

func generateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "generate SCHEMA",
		Short: "Write a schema's code, tests and lock",
		Long: `Generate turns geo.yaml into geo_gen.go, geo_gen_test.go and geo.lock.yaml,
in the schema's folder. Commit all three: the lock remembers what stored bits
mean, and an edit that would change that is refused.

It writes all of the files or none, leaves alone those that are current, and
never overwrites a file that it did not generate.`,
		Example: `  shardgen generate geo/geo.yaml

  # In a Go file beside the schema, for go generate
  //go:generate go tool shardgen generate geo.yaml`,
		Args: takes("SCHEMA"),
		RunE: func(cmd *cobra.Command, args []string) error {
			out, err := compile(cmd, args[0])
			if err != nil {
				return err
			}
			if out.schema.LockIsNew && slices.ContainsFunc(out.code, file.exists) {
				cmd.PrintErrf("%s: warning: there is older output but no lock, so this starts a new one. "+
					"Its codes and positions may not match stored data: if there is any, restore the old lock and generate again\n",
					out.lock.path)
			}
			return writeAll(out.files())
		},
	}
}
