package infer

import (
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/source"
)

const day = 24 * time.Hour

// forever is the longest ttl that a schema can have.
const forever = 36500 * day

// usualTTLs are the lifetimes that programs tend to choose.
var usualTTLs = []time.Duration{
	10 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
	day, 2 * day, 3 * day, 7 * day, 14 * day, 30 * day, 60 * day, 90 * day, 180 * day, 365 * day,
}

// expiry tracks when some entries expire.
type expiry struct {
	expiring   int64
	longest    time.Duration // that one had left when it was read
	earlyField string        // the first field that expires before its entry
}

func (e *expiry) add(v source.Value, now time.Time) {
	for field := range v.EarlyFields {
		if e.earlyField == "" || field < e.earlyField {
			e.earlyField = field
		}
	}
	if v.Deadline != 0 {
		e.expiring++
		e.longest = max(e.longest, time.UnixMilli(v.Deadline).Sub(now))
	}
}

// chooseTTL gives the collection a ttl if any entry expires. Adopt keeps each entry's own deadline, so the ttl is for
// later writes, and for the entries that have no deadline.
func (t *typeStudy) chooseTTL(g *Guess) {
	e := t.expiry
	if e.earlyField != "" {
		t.warnf(t.start, "the field %.60q expires before its entry, and only a whole entry can expire; keep it in a collection of its own", e.earlyField)
	}
	switch lasting := t.entries - e.expiring; {
	case e.expiring == 0:
	case kind.Of(g.Kind).Expiry == kind.NoExpiry:
		t.warnf(t.start, "it expires, and the entries of a %s cannot", g.Kind)
	case lasting > 0:
		g.TTL = formatTTL(forever)
		g.ttlSeen = fmt.Sprintf("%d entries never expire; the other %d keep their deadlines, and SetFor gives one", lasting, e.expiring)
		t.warnf(t.start, "only %d of the %d entries expire, so the ttl is a hundred years; if all should expire, shorten it", e.expiring, t.entries)
	default:
		g.TTL = formatTTL(roundTTL(e.longest))
		g.ttlSeen = "the longest time left was " + e.longest.Round(time.Second).String()
	}
}

func roundTTL(left time.Duration) time.Duration {
	const clockError = 2 * time.Second
	for _, ttl := range usualTTLs {
		if left <= ttl+clockError {
			return ttl
		}
	}
	return min(min(left, forever).Truncate(day)+day, forever)
}

func formatTTL(ttl time.Duration) string {
	switch {
	case ttl%day == 0:
		return fmt.Sprint(int64(ttl/day), "d")
	case ttl%time.Hour == 0:
		return fmt.Sprint(int64(ttl/time.Hour), "h")
	case ttl%time.Minute == 0:
		return fmt.Sprint(int64(ttl/time.Minute), "m")
	}
	return fmt.Sprint(int64(ttl/time.Second), "s")
}
