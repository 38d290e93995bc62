// Package cli is the shardgen command. Each subcommand has a file with its constructor, and the function
// groups lists the constructors.
//
// A subcommand returns a [finding] when it ran and the input is at fault. Any other error is a
// wrong call or a failure to run.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/dial"
)

const (
	exitOK      = 0
	exitFinding = 1
	exitFailure = 2
)

// A group is one heading of the root's help.
type group struct {
	title    string
	commands []*cobra.Command
}

func groups() []group {
	return []group{
		{"Work on a schema:", []*cobra.Command{initCommand(), planCommand(), trainCommand(), generateCommand(), checkCommand()}},
		{"Bring data in and out:", []*cobra.Command{surveyCommand(), adoptCommand(), importCommand(), exportCommand()}},
		{"Back up:", []*cobra.Command{dumpCommand(), restoreCommand()}},
		{"Look inside:", []*cobra.Command{lsCommand(), getCommand(), explainCommand(), doctorCommand()}},
		{"Change a collection:", []*cobra.Command{reshardCommand(), migrateCommand(), maintainCommand(), dropCommand()}},
	}
}

func init() { cobra.EnableCommandSorting = false } // Help lists the commands in the order of use.

// A finding is an error for which the input is at fault. It is printed without a prefix, since each of
// its lines starts with a position that editors can open.
type finding struct{ error }

// dataFaults are the errors by which the runtime says that the data is at fault.
var dataFaults = []error{
	fault.ErrNotFound, fault.ErrOutOfRange, fault.ErrCorrupt, fault.ErrLayoutMismatch, fault.ErrMigrationPending, fault.ErrExpired,
}

// Run carries out one call, whose args omit the program's name, and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	logging.Disable() // go-redis logs the errors that it also returns
	// The first interrupt lets a command stop cleanly, and a second ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return exitOK
	}
	if found, ok := errors.AsType[finding](err); ok {
		root.PrintErrln(dial.Redact(found.Error()))
		return exitFinding
	}
	root.PrintErrln("shardgen:", dial.Redact(err.Error()))
	if slices.ContainsFunc(dataFaults, func(target error) bool { return errors.Is(err, target) }) {
		return exitFinding
	}
	return exitFailure
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "shardgen",
		Long: `Shardgen compiles a YAML schema into typed Go repositories that keep large
collections in little Redis memory.

Exit status: 0 for success; 1 for a bad schema or another finding; 2 for a
wrong call or a failure to run.`,
		Example: `  # Add the tool to a module
  go get -tool github.com/shardgen/shardgen/cmd/shardgen

  # Put this line in a Go file beside the schema, then run go generate
  //go:generate go tool shardgen generate geo.yaml

  # In CI, fail when the committed output is stale
  go tool shardgen check geo/geo.yaml`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("shardgen {{.Version}}\n")
	root.SetFlagErrorFunc(wrongFlag)
	root.SetHelpCommand(helpCommand())
	for _, g := range groups() {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, cmd := range g.commands {
			cmd.GroupID = g.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(versionCommand(), completionCommand(), urlTopic())
	return root
}
