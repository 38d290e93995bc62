package infer

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An enum refuses a label that it does not have, whereas a codebook makes any repeated text cheap. So a column becomes
// an enum only if it has few labels, all of them words, and has shown each of them often.
const (
	maxLabels     = 20
	maxLabel      = 32 // bytes
	rowsPerLabel  = 10 // on average
	rowsOfRarest  = 3
	maxLabelBytes = 256 << 10 // in all enums, which keeps a schema within its limit
)

var (
	// labelShape leaves out digits and the punctuation of addresses, and with them dates, prices, versions and codes.
	// It also leaves out #17, which stands for a code that has no label.
	labelShape = regexp.MustCompile(`^[\pL\pM_+<>=!~-]+\.?( [\pL\pM_+&-]+){0,2}$`)
	// A column that has only some months or weekdays will get the others.
	calendarWord = regexp.MustCompile(`(?i)^(jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|(jan|febr)uary|march|april|june|july|august|` +
		`(septem|octo|novem|decem)ber|mon|tue|wed|thu|fri|(mon|tues|wednes|thurs|fri|satur|sun)day)$`)
)

// labels counts a column's texts, as long as they could be an enum.
type labels struct {
	counts map[string]int64
	failed bool
}

func (l *labels) add(text string) {
	switch {
	case text == "" || l.failed:
	case l.counts[text] > 0:
		l.counts[text]++
	case len(l.counts) == maxLabels || len(text) > maxLabel || !labelShape.MatchString(text) || calendarWord.MatchString(text):
		*l = labels{failed: true}
	case l.counts == nil:
		l.counts = map[string]int64{strings.Clone(text): 1}
	default:
		l.counts[strings.Clone(text)] = 1
	}
}

// closed returns the labels in order, or nil if a new one is likely.
func (l *labels) closed() []string {
	var rows int64
	for _, n := range l.counts {
		if n < rowsOfRarest {
			return nil
		}
		rows += n
	}
	// A column with one value shows nothing of the others that it may get.
	if len(l.counts) < 2 || rows < rowsPerLabel*int64(len(l.counts)) {
		return nil
	}
	return slices.Sorted(maps.Keys(l.counts))
}
