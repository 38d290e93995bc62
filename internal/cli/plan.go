package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A planner is one call of plan.
type planner struct {
	report
	only    string
	sample  string
	options transfer.Options
}

type planResult struct {
	Records     []plan.Record     `json:"records"`
	Collections []plan.Collection `json:"collections"`
}

func planCommand() *cobra.Command {
	p := &planner{}
	cmd := &cobra.Command{
		Use:   "plan SCHEMA",
		Short: "Draw a schema's records, and estimate its memory",
		Long: `Plan draws each record bit by bit, and gives each collection's shards, their
fill, and its memory in each storage beside the usual ways to keep the same
data. It warns of what will hurt, and names the settings that fix it. It needs
no server and no lock, and writes nothing.

--sample weighs real entries, from a file that import could load. It is used
for each collection that its columns fit, or for the one that is named.`,
		Example: `  shardgen plan geo.yaml
  shardgen plan geo.yaml --sample cities.csv
  head -n 50000 log.jsonl | shardgen plan app.yaml -c Visitors --sample -`,
		Args: takes("SCHEMA"),
		RunE: func(_ *cobra.Command, args []string) error { return p.run(args[0]) },
	}
	p.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&p.only, "collection", "c", "", "plan only the collection of this `NAME` or prefix")
	flags.StringVar(&p.sample, "sample", "", "a CSV or JSON `FILE` of real entries, or -")
	addSampleFlags(cmd, &p.options)
	return cmd
}

func (p *planner) run(path string) error {
	if p.sample == "" && (p.options != transfer.Options{} || p.cmd.Flags().Changed("sample")) {
		return wrongCall(p.cmd, errors.New("there is no file to read: add --sample FILE"))
	}
	s, err := loadSchema(p.cmd, path)
	if err != nil {
		return err
	}
	var only *layout.Collection
	if p.only != "" {
		only, err = collectionOf(s, path, p.only)
		if err != nil {
			return err
		}
	}
	var specs []*layout.Collection
	records := recordPlans{plans: []plan.Record{}, added: map[*model.Record]bool{}}
	for _, c := range s.Collections {
		if only == nil || only.Prefix == c.Spec.Prefix {
			specs = append(specs, &c.Spec)
			records.add(c.Value, "The value of "+c.Name)
		}
	}
	if only == nil {
		for _, r := range s.Records {
			records.add(r, r.Name)
		}
	}
	samples, err := p.readSamples(specs)
	if err != nil {
		return interrupted(p.cmd.Context(), err, "a sample of fewer rows is quicker")
	}
	res := planResult{Records: records.plans, Collections: []plan.Collection{}}
	for _, spec := range specs {
		c, err := plan.Of(spec, samples[spec])
		if err != nil {
			return err
		}
		res.Collections = append(res.Collections, c)
	}
	return show(p.report, res, res.print)
}

// recordPlans describes each record once, however many collections hold it.
type recordPlans struct {
	plans []plan.Record
	added map[*model.Record]bool
}

// add ignores a nil record, which is the value of a kind that has none. A bare value gets the name.
func (p *recordPlans) add(r *model.Record, name string) {
	if r == nil || p.added[r] {
		return
	}
	p.added[r] = true
	p.plans = append(p.plans, plan.RecordOf(&r.Layout, name))
}
