package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// completionCommand replaces cobra's own, which reports success for a shell that it does not know.
func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a script for bash, zsh, fish or powershell",
		Long: `Completion prints a script that completes commands and flags, and also prefixes
once --url or $REDIS_URL names a server. It needs shardgen on PATH, and in bash
the package bash-completion.`,
		Example: `  source <(shardgen completion bash)
  source <(shardgen completion zsh)
  shardgen completion fish | source
  shardgen completion powershell | Out-String | Invoke-Expression`,
		Args:      takes("SHELL"),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			const withDescriptions = true
			root := cmd.Root()
			out := cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, withDescriptions)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, withDescriptions)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return wrongCall(cmd, fmt.Errorf("unknown shell %q: want bash, zsh, fish or powershell", args[0]))
		},
	}
}

// suggest completes a flag with these values, and not with the names of files.
func suggest(cmd *cobra.Command, flag string, values ...string) {
	// Registering fails only for a flag that is not defined.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completePrefix completes a command's first argument with the prefixes on the server.
func (s *server) completePrefix(cmd *cobra.Command, args []string, _ string) (prefixes []string, _ cobra.ShellCompDirective) {
	if len(args) == 1 && strings.Contains(cmd.Use, "FILE") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	if len(args) == 0 && s.connect(cmd.Context()) == nil {
		defer s.rdb.Close()
		places, _ := dynamic.List(cmd.Context(), s.conn())
		for _, place := range places {
			if place.Namespace == s.namespace {
				prefixes = append(prefixes, place.Prefix)
			}
		}
	}
	return prefixes, cobra.ShellCompDirectiveNoFileComp
}
