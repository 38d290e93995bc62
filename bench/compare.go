package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
)

// A suite is works on the same data. It starts servers and loads data only when
// an attempt needs them.
type suite struct {
	name       string
	about      string   // the data and its size
	contenders []string // the rows of its table; without any it has no table
	works      []work
	bytes      func(ctx context.Context, who string) (float64, error) // an entry
	charted    bool
	stop       func()
}

func (s *suite) tableName() string { return "Table of " + s.name }

// An outcome is what was measured of a suite.
type outcome struct {
	*suite
	timings map[string]timings // by work
	bytes   map[string]float64 // by contender; nil unless its table was picked
}

func compare(ctx context.Context, c config, out io.Writer) error {
	s, err := selected(c)
	if err != nil {
		return err
	}
	if err := printSetting(ctx, c, out); err != nil {
		return err
	}
	if err := printMemory(ctx, c, out, s.memory); err != nil {
		return err
	}
	if err := printDocuments(ctx, c, out, s.documents); err != nil {
		return err
	}
	if err := printTrainings(ctx, c, out, s.trainings); err != nil {
		return err
	}
	if err := printMisses(ctx, c, out, s.misses); err != nil {
		return err
	}
	if err := printFullCaches(ctx, c, out, s.full); err != nil {
		return err
	}
	if err := printSpeed(ctx, c, out, s); err != nil {
		return err
	}
	curves, err := printCurves(ctx, c, out, s.lengths)
	if err != nil || c.curve == "" {
		return err
	}
	return os.WriteFile(c.curve, curveChart(curves), 0o644)
}

// printSpeed runs the suites, and prints the speed targets and the suites' own tables.
func printSpeed(ctx context.Context, c config, out io.Writer, picked selection) error {
	var outcomes []outcome
	for _, s := range picked.suites {
		o, err := s.measure(ctx, c, picked.speed, slices.Contains(picked.tables, s))
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		outcomes = append(outcomes, o)
	}
	printTargets(out, picked.speed, outcomes)
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.bytes == nil })
	for _, o := range outcomes {
		o.print(out)
	}
	if c.chart == "" {
		return nil
	}
	return os.WriteFile(c.chart, chart(outcomes), 0o644)
}

func (s *suite) measure(ctx context.Context, c config, picked []target, tabled bool) (o outcome, err error) {
	if s.stop != nil {
		defer s.stop()
	}
	o = outcome{suite: s, timings: map[string]timings{}}
	for _, w := range s.works {
		var contenders []string
		if tabled && !w.hidden {
			contenders = slices.Clone(s.contenders)
		}
		for _, t := range picked {
			if t.suite == s.name && t.work == w.name {
				contenders = append(contenders, t.ours, t.baseline)
			}
		}
		if len(contenders) == 0 {
			continue
		}
		slices.Sort(contenders)
		fmt.Fprintf(c.progress, "%s: %s\n", s.name, w.name)
		o.timings[w.name], err = w.interleave(ctx, c, slices.Compact(contenders))
		if err != nil {
			return o, err
		}
	}
	if !tabled {
		return o, nil
	}
	o.bytes = map[string]float64{}
	for _, who := range s.contenders {
		o.bytes[who], err = s.bytes(ctx, who)
		if err != nil {
			return o, fmt.Errorf("the memory of %s: %w", who, err)
		}
	}
	return o, nil
}
