package plan

import "math"

// A profile is the distribution of entries' weights.
type profile struct {
	count        float64
	sum, squares weight
}

// add takes whole numbers, so the order of the entries does not change the sums.
func (p *profile) add(w *weight) {
	p.count++
	for i, v := range w {
		p.sum[i] += v
		p.squares[i] += v * v
	}
}

func (p *profile) mean(m measure) float64 { return p.sum[m] / max(1, p.count) }

func (p *profile) deviation(m measure) float64 {
	return math.Sqrt(max(0, p.squares[m]/max(1, p.count)-p.mean(m)*p.mean(m)))
}

// shards is the shards that exist, without their names.
type shards struct{ count, promoted, bytes float64 }

// spread expects what n entries take once they are hashed into the subject's shards. The number in a
// shard is Poisson, and each size is rounded up to its class before the mean is taken.
func (s *subject) spread(p *profile, n float64) (total shards) {
	all := float64(s.geometry.Shards())
	mean := n / all
	reach := 8*math.Sqrt(mean) + 20
	for held := math.Floor(max(1, mean-reach)); held < mean+reach; held++ {
		logFactorial, _ := math.Lgamma(held + 1)
		times := all * math.Exp(held*math.Log(mean)-mean-logFactorial)
		shard := p.hashShard(held)
		if s.intsets() {
			shard = p.intsetShard(held)
		}
		total.count += times
		total.promoted += times * shard.promoted
		total.bytes += times * shard.bytes
	}
	return total
}

// hashShard expects a shard of n entries, whose weights add up to a normal distribution.
func (p *profile) hashShard(n float64) (shard shards) {
	const quantiles = 16
	for q := range quantiles {
		z := math.Sqrt2 * math.Erfinv((2*float64(q)+1)/quantiles-1)
		var w weight
		for _, m := range []measure{slots, inCompact, inTable} {
			w[m] = max(n, n*p.mean(m)+z*math.Sqrt(n)*p.deviation(m))
		}
		shard.bytes += markedHash(&w) / quantiles
		shard.promoted += one(w[slots]+1 > compactEntries) / quantiles
	}
	return shard
}

// intsetShard expects a shard of n members, all of which are as wide as the widest.
func (p *profile) intsetShard(n float64) shards {
	in16, in32 := math.Pow(1-p.mean(over16), n), math.Pow(1-p.mean(over32), n)
	size := func(width float64) float64 { return setValue(n+1, width, n*p.mean(inTable)) }
	return shards{promoted: one(n+1 > compactEntries), bytes: in16*size(2) + (in32-in16)*size(4) + (1-in32)*size(8)}
}
