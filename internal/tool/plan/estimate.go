package plan

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An Estimate is what some number of entries take, in one partition if the collection has them.
type Estimate struct {
	Entries  int64   `json:"entries"`
	Shards   int64   `json:"shards"` // that would exist; of an object or a blob, its keys
	Promoted int64   `json:"promoted"`
	Bytes    int64   `json:"bytes"`
	Plain    []Plain `json:"plain"`
}

// Plain is what the same entries take in Redis without shardgen.
type Plain struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// whole rounds, and stops at the greatest int64.
func whole(n float64) int64 {
	if n >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Round(n))
}

// estimate sizes n entries like p's. Given a sample, they are that sample's own.
func (s *subject) estimate(p *profile, n float64, sample *Sample) Estimate {
	var stored keys
	held := s.shards(p, n, sample)
	name := textOf(s.stem + strconv.FormatUint(s.geometry.Shards()/2, 10))
	switch s.form.Kind {
	case layout.Object, layout.Blob:
		name = 0 // Their weights include their names.
	case layout.Array, layout.Bitmap, layout.Bloom:
		const number = "00000000000000af"
		stored.add(1, name, zsetValue(held.count+1, packed(number)+packed("0"), textOf(number)))
	case layout.Ranking:
		member := p.mean(keyPacked) + 1
		if s.routed.IsInteger() {
			member = packed("m01234567")
		}
		stored.add(2, name, 2*zsetValue(1+min(n, 2*float64(s.Keep)), member+p.mean(textPacked), text(member-2)))
	case layout.List:
		name = textOf(s.stem + "{hashtag}100")
		stored.add(1, name, hashValue(2, packed("first")+packed("0")+packed("end")+packed("1000000"), 0))
	}
	stored.add(held.count, name, held.bytes)
	stored.add(1, textOf(s.stem+"manifest"), objectBytes+text(s.manifestBytes()))
	return Estimate{
		Entries: whole(n), Shards: whole(held.count), Promoted: whole(held.promoted), Plain: s.plain(p, n, sample),
		Bytes: whole(stored.total(s.Retention > 0 || s.TTL > 0 && !s.hashed())),
	}
}

func (s *subject) manifestBytes() float64 {
	const besideLayout = 300
	described, _ := json.Marshal(s.Layout) // A valid layout always marshals.
	return float64(besideLayout + len(described))
}

func (s *subject) shards(p *profile, n float64, sample *Sample) shards {
	switch kind := s.form.Kind; {
	case s.hashed() && sample != nil:
		return sample.hashedShards()
	case s.hashed():
		return s.spread(p, n)
	case s.geometry.Ranged():
		return s.rangedShards(n, sample)
	case kind == layout.HLL:
		return shards{count: 1, bytes: hllValue(n)}
	case kind == layout.List:
		segment := float64(s.geometry.Segment)
		size := func(items float64) float64 { return listValue(items, p.mean(inCompact)) }
		return shards{count: math.Ceil(n / segment), bytes: inRuns(n, segment, size)}
	}
	return shards{count: n * p.mean(slots), bytes: n * p.mean(inCompact)}
}

// rangedShards sizes strings, each of which is created whole by the first write to it.
func (s *subject) rangedShards(n float64, sample *Sample) (total shards) {
	g, idBits := s.geometry, 1.0
	if s.form.Kind == layout.Array {
		idBits = 8 * float64(s.form.Record.Size())
	}
	add := func(shard uint64, times float64) {
		ids := float64(g.Range(shard).Hi - g.Range(shard).Lo)
		if s.form.Kind == layout.Bloom {
			times *= 1 - math.Pow(1-ids/float64(g.Capacity), n) // the chance that a key falls in it
		}
		total.count += times
		total.bytes += times * (objectBytes + text(math.Ceil(ids*idBits/8)+1))
	}
	if sample == nil || s.form.Kind == layout.Bloom {
		add(0, float64(g.Shards()-1))
		add(g.Shards()-1, 1)
		return total
	}
	for shard := range sample.shards {
		add(shard, 1)
	}
	return total
}

// plain sizes the usual ways to keep the entries.
func (s *subject) plain(p *profile, n float64, sample *Sample) []Plain {
	holding := ""
	if s.form.Record != nil && s.form.Record.Name != "" {
		holding = ", JSON"
	}
	oneKey := func(name string, value float64) Plain {
		return Plain{name, whole(keys{1, textOf(s.Prefix) + value}.total(s.Retention > 0))}
	}
	each := Plain{"a key each" + holding, whole(keys{n, n * p.mean(ownKey)}.total(s.TTL > 0 || s.Retention > 0))}
	switch s.form.Kind {
	case layout.Object, layout.Blob:
		return []Plain{each}
	case layout.Map, layout.Array:
		if s.TTL > 0 {
			return []Plain{each} // The fields of a HASH cannot expire.
		}
		compact, loose := n*(p.mean(keyPacked)+p.mean(textPacked)), n*(p.mean(keyLoose)+p.mean(textLoose))
		hash := hashValue(n, compact, loose)
		if p.mean(textPacked) > route.FieldBytes+3 {
			hash = objectBytes + dictBytes + table(n) + loose
		}
		return []Plain{oneKey("one HASH"+holding, hash), each}
	case layout.Ranking:
		return []Plain{oneKey("one ZSET", zsetValue(n, p.mean(keyPacked)+p.mean(textPacked), p.mean(keyLoose)))}
	case layout.List:
		return []Plain{oneKey("one LIST"+holding, listValue(n, p.mean(textPacked)))}
	}
	set := oneKey("one SET", setValue(n, float64(s.form.Key.Bits/8), n*p.mean(keyLoose)))
	ids := n
	if sample != nil {
		ids = float64(sample.greatest) + 1
	}
	if s.form.Kind == layout.Bitmap && ids <= 1<<32 {
		return []Plain{oneKey("one STRING", objectBytes+text(math.Ceil(ids/8))), set}
	}
	return []Plain{set}
}
