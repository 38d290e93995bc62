package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A selection is what -only picks, in a run without -tenfold.
type selection struct {
	memory    []memoryTarget
	documents []documentTarget
	trainings []training
	misses    []missTarget
	full      []fullCache
	speed     []target
	suites    []*suite // all of them: one without a picked row or table does nothing
	tables    []*suite
	lengths   []int // of the curve
}

func selected(c config) (s selection, err error) {
	cities := cities
	if c.cities != "" {
		cities, err = readCities(c.cities)
		if err != nil {
			return s, fmt.Errorf("-cities: %w", err)
		}
	}
	packages, err := readCorpus(c)
	if err != nil {
		return s, fmt.Errorf("-packages: %w", err)
	}
	s.suites = []*suite{
		mapSuite(c), textSuite(c, 20), textSuite(c, 300), arraySuite(c), setSuite(c), bloomSuite(c), codecSuite(c), generateSuite(c),
		packageSuite(c, packages), packageCodecSuite(packages), trainSuite(c, packages), viewedSuite(c), likedSuite(c),
		cacheSuite(c, "a cache of short values", shortTexts), cacheSuite(c, "a cache of any values", anyTexts),
	}
	tables := slices.DeleteFunc(slices.Clone(s.suites), func(s *suite) bool { return len(s.contenders) == 0 })

	m := &matcher{only: c.only}
	s.memory = pick(m, memoryTargets(cities), memoryTarget.name)
	s.documents = pick(m, documentTargets(packages, cities), documentTarget.name)
	s.trainings = pick(m, trainings(packages), training.name)
	s.misses = pick(m, missTargets(packages), missTarget.name)
	s.full = pick(m, fullCaches(), fullCache.name)
	s.speed = pick(m, targets, func(t target) string { return t.name })
	s.tables = pick(m, tables, (*suite).tableName)
	s.lengths = pick(m, curveLengths(), curveName)
	switch {
	case c.chart != "" && !slices.ContainsFunc(s.tables, func(s *suite) bool { return s.charted }):
		return s, errors.New("-chart draws the tables of memory, and -only picks none: add |table to it")
	case c.curve != "" && len(s.lengths) == 0:
		return s, errors.New("-curve draws the curve, and -only picks no part of it: add |curve to it")
	}
	return s, m.check()
}

// A matcher applies -only, and remembers the names that it was offered.
type matcher struct {
	only    *regexp.Regexp
	offered []string
}

func pick[T any](m *matcher, all []T, name func(T) string) (picked []T) {
	for _, one := range all {
		m.offered = append(m.offered, name(one))
		if m.only.MatchString(name(one)) {
			picked = append(picked, one)
		}
	}
	return picked
}

// check fails if nothing was picked.
func (m *matcher) check() error {
	if slices.ContainsFunc(m.offered, m.only.MatchString) {
		return nil
	}
	return fmt.Errorf("-only matches none of: %s", strings.Join(slices.Compact(m.offered), "; "))
}
