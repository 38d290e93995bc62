package cli

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func versionCommand() *cobra.Command {
	var r report
	cmd := &cobra.Command{
		Use:               "version",
		Short:             "Print the version of shardgen",
		Example:           "  shardgen version",
		Args:              takes(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			return show(r, map[string]string{"version": version()}, func(w io.Writer) { fmt.Fprintln(w, "shardgen", version()) })
		},
	}
	r.addTo(cmd)
	return cmd
}

// version is the module version that the go command recorded in the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
