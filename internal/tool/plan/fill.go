package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/format/route"
)

// A fill is a number of entries, and how many shards are expected to hold just that many.
type fill struct{ entries, shards float64 }

// fills says, from the least full to the fullest, how the entries spread over hashed shards. It leaves out
// the shards that get none.
//
// Keys that fall at random make the number in a shard Poisson. Ids in a row take turns among the shards, so
// each shard has its share of the row, and holds those of them that are in use.
func (p population) fills(g route.Geometry) (fills []fill) {
	const leastDensity = 0.25 // below which the two hardly differ
	all := float64(g.Shards())
	mean := p.n / all
	reach := 8*math.Sqrt(mean) + 20
	for held := math.Floor(max(1, mean-reach)); held < mean+reach; held++ {
		chance := poisson(held, mean)
		if p.density >= leastDensity {
			share, chanceOfMore := math.Modf(mean / p.density)
			chance = (1-chanceOfMore)*binomial(held, share, p.density) + chanceOfMore*binomial(held, share+1, p.density)
		}
		if chance > 0 {
			fills = append(fills, fill{held, all * chance})
		}
	}
	return fills
}

func poisson(k, mean float64) float64 { return math.Exp(k*math.Log(mean) - mean - logFactorial(k)) }

// binomial is the chance of k successes in n trials.
func binomial(k, n, chance float64) float64 {
	if k > n {
		return 0
	}
	if chance == 1 {
		return oneIf(k == n)
	}
	return math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) + k*math.Log(chance) + (n-k)*math.Log1p(-chance))
}

func logFactorial(n float64) float64 {
	log, _ := math.Lgamma(n + 1)
	return log
}
