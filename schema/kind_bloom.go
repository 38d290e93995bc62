package schema

import (
	"regexp"
	"strconv"

	"github.com/shardgen/shardgen/schema/internal/source"
)

var bloomKind = kindRow{
	settings: []string{"capacity", "error_rate"},
	read:     readBloom,
}

func readBloom(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("a Bloom filter's capacity", 1, maxBloomCapacity)
	d.layout.Capacity = d.spec.Capacity
	d.layout.ErrorRate = readErrorRate(o.Need("error_rate", "1%"))
}

var rateSyntax = regexp.MustCompile(`^([0-9]*\.?[0-9]+)(?:[eE][-+]?[0-9]+| ?(%))?$`)

// readErrorRate returns 0 for a rate that is absent or wrong.
func readErrorRate(n *source.Node) float64 {
	text, ok := n.Word("error_rate")
	if !ok {
		return 0
	}
	m := rateSyntax.FindStringSubmatch(text)
	if m == nil {
		n.Errorf("error_rate must be a fraction or a percentage, written like 0.01 or 1%%, not %s", source.Quote(text))
		return 0
	}
	number := text
	percent := m[2] != ""
	if percent {
		// A division could round differently from the same rate typed as a fraction, and so change the fingerprint.
		number = m[1] + "e-2"
	}
	rate, _ := strconv.ParseFloat(number, 64) // too large a number reads as infinity
	switch {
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
