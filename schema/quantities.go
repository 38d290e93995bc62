package schema

import (
	"regexp"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/schema/internal/source"
)

const day = 24 * time.Hour

var (
	durationForm  = regexp.MustCompile(`^([0-9]+) ?([smhd])$`)
	durationUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day}
)

// readDuration returns 0 for one that is absent or wrong.
func readDuration(n *source.Node, what string) time.Duration {
	text, ok := n.Word(what)
	if !ok {
		return 0
	}
	m := durationForm.FindStringSubmatch(text)
	if m == nil {
		n.Errorf("%s must be a whole number of seconds, minutes, hours or days, written like 90s, 15m, 12h or 35d, not %s", what, source.Quote(text))
		return 0
	}
	unit := durationUnits[m[2]]
	count, err := strconv.ParseInt(m[1], 10, 64)
	if err != nil || count < 1 || count > int64(maxDays*day/unit) {
		n.Errorf("%s must be from 1s to %dd, not %.40s; leave it out to keep the data for good", what, maxDays, text)
		return 0
	}
	return time.Duration(count) * unit
}

var rateForm = regexp.MustCompile(`^([0-9]*\.?[0-9]+)(?:[eE][-+]?[0-9]+| ?(%))?$`)

// readErrorRate returns 0 for one that is absent or wrong.
func readErrorRate(n *source.Node) float64 {
	text, ok := n.Word("error_rate")
	if !ok {
		return 0
	}
	m := rateForm.FindStringSubmatch(text)
	if m == nil {
		n.Errorf("error_rate must be a fraction or a percentage, written like 0.01 or 1%%, not %s", source.Quote(text))
		return 0
	}
	number, percent := text, m[2] != ""
	if percent {
		number = m[1] + "e-2" // a division could round otherwise than the fraction does, and so change the fingerprint
	}
	switch rate, _ := strconv.ParseFloat(number, 64); { // too large a number reads as infinity
	case rate == 0:
		n.Errorf("a Bloom filter cannot have an error_rate of 0; use a small one, such as 0.1%%, or `kind: set` for exact answers")
	case !percent && rate >= 1 && rate <= 100*maxErrorRate:
		n.Errorf("error_rate is a fraction, so %g means %g%%; did you mean %[1]g%%?", rate, 100*rate)
	case rate < minErrorRate || rate > maxErrorRate:
		n.Errorf("error_rate must be from 1e-9 to 0.5 (50%%), not %.40s", text)
	default:
		return rate
	}
	return 0
}
