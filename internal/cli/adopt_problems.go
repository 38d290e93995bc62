package cli

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/adopt"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const (
	maxReportedProblems = 1000 // in the JSON report
	linesForACause      = 5    // on standard error
	maxCauses           = 100  // that are told apart
)

// A problemLog prints the first few problems that have each cause, and counts them all.
type problemLog struct {
	Problems []adopt.Problem `json:"problems"`
	Causes   []*cause        `json:"causes"`

	byShape map[string]*cause
}

// A cause is what several problems have in common.
type cause struct {
	First adopt.Problem `json:"first"`
	Count int64         `json:"count"`

	told int64 // of Count, in a line each or in a summary
}

func newProblemLog() problemLog {
	return problemLog{Problems: []adopt.Problem{}, Causes: []*cause{}, byShape: map[string]*cause{}}
}

// particulars matches the name of a field, as its group, or else a quoted value or a number.
var particulars = regexp.MustCompile(`(^"[^"]*":|field "[^"]*")|"(?:[^"\\]|\\.)*"|-?\d[\d.]*`)

var itemIndex = regexp.MustCompile(`\[\d+\]`)

// shapeOf returns a cause without the values that it quotes.
func shapeOf(text string) string {
	return particulars.ReplaceAllString(itemIndex.ReplaceAllString(text, "[]"), "$1")
}

// add reports whether the problem is to be printed.
func (l *problemLog) add(p adopt.Problem) bool {
	if len(l.Problems) < maxReportedProblems {
		l.Problems = append(l.Problems, p)
	}
	shape := shapeOf(p.Cause)
	if l.byShape[shape] == nil && len(l.Causes) >= maxCauses {
		shape = "" // All further causes count as one.
	}
	c := l.byShape[shape]
	if c == nil {
		c = &cause{First: p}
		l.byShape[shape] = c
		l.Causes = append(l.Causes, c)
	}
	c.Count++
	if c.Count > linesForACause {
		return false
	}
	c.told++
	return true
}

// summarize prints, for each cause, how many problems have gone unprinted since the last call.
func (l *problemLog) summarize(w io.Writer) {
	for _, c := range l.Causes {
		if c.Count > c.told {
			fmt.Fprintf(w, "%s more like %s\n", grouped(c.Count-c.told), problemLine(c.First))
		}
		c.told = c.Count
	}
}

func problemLine(p adopt.Problem) string {
	var place []string
	switch {
	case p.Element != "":
		place = []string{fmt.Sprintf("%s[%s]", shownBriefly(p.Key), shownBriefly(p.Element))}
	case p.Key != "":
		place = []string{shownBriefly(p.Key)}
	case p.Entry != "":
		place = []string{"the entry " + shownBriefly(p.Entry)}
	}
	return strings.Join(append(place, p.Cause), ": ")
}

// shownBriefly is [shown] for a key, which may be very long.
func shownBriefly(key string) string { return tabular.Brief(shown(key)) }
