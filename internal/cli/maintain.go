package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/upkeep"
	"github.com/shardgen/shardgen/internal/wire"
)

// A maintenance is the flags of maintain.
type maintenance struct {
	move   store.Move
	all    bool
	every  time.Duration
	listen string
}

func maintainCommand() *cobra.Command {
	var m maintenance
	cmd := &cobra.Command{
		Use:   "maintain {PREFIX | --all}",
		Short: "Do the upkeep of collections, once or on a timer",
		Long: `Maintain finishes a move that was left, removes expired entries and orphaned
chunks, fixes a ranking's ends, makes promoted shards compact, grows a map, set
or unique that is past its capacity, and sweeps what earlier moves left.

--all covers the collections of every namespace, or of the one that is given,
and goes on past one that fails. --every repeats the pass until SIGTERM or
Ctrl-C, outlasts outages, and prints a log. With --listen it also serves
Prometheus metrics at /metrics, and /healthz for probes. Any number of
processes can maintain the same collections.`,
		Example: `  shardgen maintain cities
  shardgen maintain --all --namespace staging
  shardgen maintain --all --every 5m --listen :9090 --rate 100_000`,
		Args: m.checkCall,
	}
	s := addServer(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case m.every > 0:
			return m.onTimer(cmd.Context(), s, args)
		case m.all:
			return s.runConnected(args, m.allOnce)
		}
		return s.runConnected(args, m.oneOnce)
	}
	cmd.Flags().BoolVar(&m.all, "all", false, "maintain every collection")
	cmd.Flags().Var(interval{&m.every}, "every", "start a pass this often, such as 5m, until stopped")
	cmd.Flags().StringVar(&m.listen, "listen", "", "serve metrics on this `ADDRESS`, such as :9090")
	suggest(cmd, "every")
	suggest(cmd, "listen")
	addRate(cmd, &m.move)
	return cmd
}

// checkCall refuses arguments and flags that do not go together.
func (m *maintenance) checkCall(cmd *cobra.Command, args []string) error {
	if err := refuseURL(cmd, args); err != nil {
		return err
	}
	given := cmd.Flags().Changed
	switch {
	case m.all && len(args) > 0:
		return wrongCall(cmd, fmt.Errorf("--all covers every collection: leave out either --all or %q", args[0]))
	case m.all && given("partition"):
		return wrongCall(cmd, errors.New("--all covers every partition: leave out --partition, or give a PREFIX in place of --all"))
	case given("every") && given("partition"):
		return wrongCall(cmd, errors.New("--every covers whole collections: leave out either --every or --partition"))
	case given("listen") && !given("every"):
		return wrongCall(cmd, errors.New("--listen needs a process that keeps running: add --every, such as --every 5m"))
	case m.all:
		return nil
	case len(args) == 0:
		return wrongCall(cmd, errors.New("missing PREFIX, or --all for every collection"))
	}
	return takes("PREFIX")(cmd, args)
}

func (m *maintenance) oneOnce(ctx context.Context, s *server, args []string) error {
	c, err := s.open(ctx, args[0], writing)
	if err != nil {
		return err
	}
	return runMove(ctx, s, c, m.move, c.Maintain)
}

// allOnce makes one pass, and then shows the collections as ls does.
func (m *maintenance) allOnce(ctx context.Context, s *server, _ []string) error {
	progress := s.progress("scanning", unknownTotal)
	progress.add(1)
	keeper := upkeep.New(upkeep.Config{
		Connect: func(context.Context) (wire.Conn, error) { return s.conn(), nil },
		Wanted:  s.inNamespace,
		Rate:    m.move.Rate,
		OnVisit: func(place dynamic.Place) {
			progress.label("maintaining " + shown(place.Prefix))
			progress.add(1)
		},
	})
	outcomes, err := keeper.Once(ctx)
	progress.end()
	if err != nil {
		return interrupted(ctx, fmt.Errorf("%w; %s", err, resumeAdvice), resumeAdvice)
	}
	return showOutcomes(s.report, outcomes)
}

// showOutcomes returns a finding if a collection is at fault, and a failure to run if one was out of reach.
func showOutcomes(r report, outcomes []upkeep.Outcome) error {
	lines := make([]listed, len(outcomes))
	outage := false
	for i, outcome := range outcomes {
		lines[i] = listed{Namespace: outcome.Namespace, Prefix: outcome.Prefix, Kind: outcome.Kind}
		if outcome.Err == nil {
			lines[i].setFigures(*outcome.Stats)
			continue
		}
		lines[i].Error = outcome.Err.Error()
		outage = outage || wire.Unavailable(outcome.Err)
	}
	err := showListing(r, lines)
	if outage {
		return fmt.Errorf("the server was out of reach for part of the pass; %s\n%s", resumeAdvice, err.Error())
	}
	return err
}
