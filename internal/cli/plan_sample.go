package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// notASample says why a file holds no entry of a collection.
type notASample struct{ error }

// readSamples reads the file for each collection that it fits, of which there must be one.
func (p *planner) readSamples(specs []*layout.Collection) (map[*layout.Collection]*plan.Sample, error) {
	if p.sample == "" {
		return nil, nil
	}
	in := p.cmd.InOrStdin()
	name := "stdin"
	if p.sample != "-" {
		opened, err := os.Open(p.sample)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		in = opened
		name = p.sample
	}
	samples := map[*layout.Collection]*plan.Sample{}
	var mismatches error
	for _, spec := range specs {
		source, err := sampleSource(in, name, spec, p.options)
		if err != nil {
			return nil, err
		}
		if source.Size() < 0 && len(specs) > 1 {
			return nil, wrongCall(p.cmd, fmt.Errorf("%s can be read only once: add --collection %s, or another", name, spec.Name))
		}
		sample, err := p.readSample(source, name, spec)
		if _, ok := errors.AsType[notASample](err); ok {
			mismatches = errors.Join(mismatches, err, fmt.Errorf("%s: so this is no sample of %s", name, spec.Name))
			continue
		}
		if err != nil {
			return nil, err
		}
		samples[spec] = sample
	}
	if len(samples) == 0 && mismatches != nil {
		return nil, finding{mismatches}
	}
	return samples, nil
}

// readSample returns [notASample] if no row is an entry, and a finding if only some rows are.
func (p *planner) readSample(source *transfer.Source, name string, spec *layout.Collection) (*plan.Sample, error) {
	sample, err := plan.NewSample(spec)
	if err != nil {
		return nil, err
	}
	progress := p.progress("reading", source.Size())
	defer progress.end()
	source.Progress = progress.set
	err = source.ReadAll(p.cmd.Context(), sample.Add)
	printWarnings(p.cmd, source.Warnings)
	bad, hasBad := errors.AsType[*transfer.BadRows](err)
	_, ofFile := errors.AsType[tabular.FileError](err)
	switch {
	case sample.Rows() == 0 && (hasBad || ofFile):
		return nil, notASample{err}
	case hasBad:
		return nil, finding{fmt.Errorf("%w\n%s: bad rows for %s: %s of %s; fix them or the schema", err, name, spec.Name,
			grouped(bad.Count), grouped(bad.Count+sample.Rows()))}
	case ofFile:
		return nil, finding{err}
	case err == nil && sample.Rows() == 0:
		return nil, notASample{fmt.Errorf("%s: there are no rows", name)}
	}
	return sample, err
}
