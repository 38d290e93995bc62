package schema

import (
	"regexp"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/schema/internal/source"
)

const day = 24 * time.Hour

var (
	durationSyntax = regexp.MustCompile(`^([0-9]+) ?([smhd])$`)
	durationUnits  = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day}
)

// readDuration returns 0 for a duration that is absent or wrong.
func readDuration(n *source.Node, what string) time.Duration {
	return readLifetime(n, what, "leave it out to keep the data for good")
}

// readLifetime is readDuration with the advice for one that is out of range.
func readLifetime(n *source.Node, what, advice string) time.Duration {
	text, ok := n.Word(what)
	if !ok {
		return 0
	}
	m := durationSyntax.FindStringSubmatch(text)
	if m == nil {
		n.Errorf("%s must be a whole number of seconds, minutes, hours or days, written like 90s, 15m, 12h or 35d, not %s", what, source.Quote(text))
		return 0
	}
	unit := durationUnits[m[2]]
	count, err := strconv.ParseInt(m[1], 10, 64)
	if err != nil || count < 1 || count > int64(maxDays*day/unit) {
		n.Errorf("%s must be from 1s to %dd, not %.40s; %s", what, maxDays, text, advice)
		return 0
	}
	return time.Duration(count) * unit
}
