// The tests compile this file into the command's own package, as an overlay. The help text would not
// do, since it leaves out hidden flags and the types of most values.

package cli

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// init prints the commands and flags as JSON, in place of a run, if SHARDGEN_DESCRIBE is set.
func init() {
	if os.Getenv("SHARDGEN_DESCRIBE") == "" {
		return
	}
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultVersionFlag()
	commands := map[string]map[string]describedFlag{}
	describeCommand(commands, root.Name(), root)
	if err := json.NewEncoder(os.Stdout).Encode(commands); err != nil {
		panic(err)
	}
	os.Exit(0)
}

type describedFlag struct{ Shorthand, Type, Default, WithoutValue string }

// describeCommand adds cmd and all below it. An alias counts as a command.
func describeCommand(commands map[string]map[string]describedFlag, path string, cmd *cobra.Command) {
	flags := map[string]describedFlag{}
	add := func(f *pflag.Flag) {
		flags[f.Name] = describedFlag{f.Shorthand, f.Value.Type(), f.DefValue, f.NoOptDefVal}
	}
	cmd.InitDefaultHelpFlag()
	cmd.InheritedFlags().VisitAll(add)
	cmd.LocalFlags().VisitAll(add)
	commands[path] = flags

	for _, sub := range cmd.Commands() {
		describeCommand(commands, path+" "+sub.Name(), sub)
		for _, alias := range sub.Aliases {
			describeCommand(commands, path+" "+alias, sub)
		}
	}
}
