package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/survey"
)

// A surveyResult is a report, with the command that starts to move each pattern that would gain.
type surveyResult struct {
	survey.Report
	Next []string `json:"next"`
}

func surveyCommand() *cobra.Command {
	o := survey.Options{Sample: survey.DefaultSample, Rate: survey.DefaultRate, Top: survey.DefaultTop}
	s := &server{}
	cmd := &cobra.Command{
		Use:   "survey",
		Short: "Show where a server's memory is, and what shardgen would save",
		Long: `Survey samples a server's keys, and groups them into patterns such as user:*.
For the largest patterns it reads some values, and prints the kind of collection
that suits them, the memory that it would take, how rough that figure is, and
the init command to start with. It only reads, and at a bounded rate.`,
		Example: `  shardgen survey --url localhost:6379
  shardgen survey --sample 1_000_000 --rate 5_000`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			return interrupted(ctx, s.survey(ctx, o), "nothing was changed")
		},
	}
	s.addTo(cmd)
	s.addURLFlag(cmd)
	flags := cmd.Flags()
	flags.Var(count{&o.Sample}, "sample", "draw `N` keys, or all if there are no more")
	flags.Var(count{&o.Rate}, "rate", "look at no more than `N` keys a second")
	flags.Var(count{&o.Top}, "top", "describe the `N` largest patterns")
	return cmd
}

func (s *server) survey(ctx context.Context, o survey.Options) error {
	if err := s.connect(ctx); err != nil {
		return err
	}
	defer s.rdb.Close()
	progress := s.progress("sampling", unknownTotal)
	o.Progress = func(stage string) {
		progress.label(shown(stage))
		progress.add(1)
	}
	report, err := survey.Run(ctx, s.rdb, o)
	progress.end()
	if err != nil {
		return err
	}
	res := surveyResult{Report: report, Next: []string{}}
	for _, p := range report.Patterns {
		if p.Gains {
			start := commandAt(scaffold.Site{}, "init")
			start.selection("from-keys", source.Selection{From: p.Pattern, Exclude: p.Exclude})
			start.url(s.url)
			res.Next = append(res.Next, start.String())
		}
	}
	s.warnOfHiddenURL()
	return show(s.report, res, res.print)
}
