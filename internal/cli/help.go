package cli

import (
	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/dial"
)

// helpCommand replaces cobra's own, which reports success for a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Describe a command, with examples",
		Example: "  shardgen help generate",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, topic := range cmd.Root().Commands() {
				if len(args) == 0 && !topic.Hidden {
					names = append(names, topic.Name())
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, _, err := cmd.Root().Find(args)
			if err != nil {
				return err
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// urlTopic is the page that "help url" prints.
func urlTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "url",
		Short: "How to name a server",
		Long: "Commands that reach a server take --url, or else $REDIS_URL:\n\n" + dial.Forms + `

Percent-encode any of / ? # % in a password. Other users of the machine can see
a command's arguments, so keep a URL that has one in $REDIS_URL. To trust a
private certificate authority on Linux, name its file in $SSL_CERT_FILE.

Examples:
  shardgen ls --url localhost:6379
  REDIS_URL=rediss://app:secret@cache.example.com:6380 shardgen doctor`,
	}
}
