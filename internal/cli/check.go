package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check SCHEMA",
		Short: "Fail if a schema's output is stale or edited",
		Long: `Check compares the code, the tests and the lock with what generate would
write, and names each file that differs. Line ends do not count. It writes
nothing, and prints nothing when all is current.`,
		Example: "  shardgen check geo/geo.yaml",
		Args:    takes("SCHEMA"),
		RunE: func(cmd *cobra.Command, args []string) error {
			out, err := compile(cmd, args[0])
			if err != nil {
				return err
			}
			var stale error
			for _, f := range out.files() {
				stale = errors.Join(stale, checkCurrent(f, args[0]))
			}
			if stale != nil {
				return finding{stale}
			}
			return nil
		},
	}
}

func checkCurrent(f file, schemaPath string) error {
	switch {
	case f.current():
		return nil
	case !f.exists():
		return fmt.Errorf("%s: missing: restore it, or run shardgen generate %s", f.path, schemaPath)
	}
	return fmt.Errorf("%s:%d: stale or edited: run shardgen generate %s", f.path, firstDifference(withLF(f.have), f.want), schemaPath)
}

// firstDifference returns a line number.
func firstDifference(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}
