package ranking

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// An end is a ZSET of the members that may rank first, each at a score that is at least as good as
// its true one. Scores are negated at the top, so that at both ends less is better and ties go to the
// lesser key. Two things hold once a member's last write has returned:
//
//   - If it is listed, its true place is no better than its listed one.
//   - If it is not, the end is cut, and its true place is worse than the last listed one.
//
// A writer only ever improves a listed score, so writers need no order among themselves. A reader
// worsens one only if neither it nor the end's epoch has changed since before the reader saw the true
// score. That is why a writer nudges a score that is already good enough.
//
// The first member, at minus infinity, is the state: 'r' for ready or 'b' for being built, then 'c'
// for cut or 'w' for whole, then the epoch. Every other member starts with 'm'.

// End is the top or the bottom of a ranking, as the factor that makes a better score less.
type End int64

// The ends.
const (
	Top    End = -1
	Bottom End = 1
)

var ends = []End{Top, Bottom}

// offerLimit keeps a command near a millisecond.
const offerLimit = 256

const stateLua = `
local key = KEYS[1]
local state = redis.call('ZRANGEBYSCORE', key, '-inf', '-inf')[1]
local function become(next)
  if next == state then return end
  redis.call('ZADD', key, '-inf', next)
  redis.call('ZREM', key, state)
  state = next
end
local function last(member) return redis.call('ZRANK', key, member) == redis.call('ZCARD', key) - 1 end`

var (
	// offerScript takes the number of members to keep, the nudge, and scores and members.
	offerScript = wire.NewScript(stateLua, `
if not state then return 0 end
local cut = string.sub(state, 2, 2) == 'c'
local bound = cut and (tonumber(redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]) or -math.huge) or math.huge
for i = 3, #ARGV, 2 do
  local score, listed = tonumber(ARGV[i]), redis.call('ZSCORE', key, ARGV[i + 1])
  if listed and tonumber(listed) <= score then
    redis.call('ZINCRBY', key, ARGV[2], ARGV[i + 1])
  elseif listed or score <= bound then
    redis.call('ZADD', key, ARGV[i], ARGV[i + 1])
    if cut and not listed and last(ARGV[i + 1]) then redis.call('ZREM', key, ARGV[i + 1]) end
  end
end
if redis.call('ZREMRANGEBYRANK', key, ARGV[1] + 1, -1) > 0 then
  become(string.sub(state, 1, 1) .. 'c' .. string.sub(state, 3))
end
return 1`)

	// correctScript takes the epoch that was read and a new one, and then for each member its name,
	// the score that was read, and its true score or ''.
	correctScript = wire.NewScript(stateLua, `
if not state or string.sub(state, 1, 1) ~= 'r' or string.sub(state, 3) ~= ARGV[1] then return 0 end
become(string.sub(state, 1, 2) .. ARGV[2])
for i = 3, #ARGV, 3 do
  local listed = redis.call('ZSCORE', key, ARGV[i])
  if listed and tonumber(listed) == tonumber(ARGV[i + 1]) then
    if ARGV[i + 2] ~= '' then redis.call('ZADD', key, ARGV[i + 2], ARGV[i]) end
    if ARGV[i + 2] == '' or string.sub(state, 2, 2) == 'c' and last(ARGV[i]) then redis.call('ZREM', key, ARGV[i]) end
  end
end
return 1`)

	// resetScript takes the deadline and a state. It empties the end and gives it that state, unless
	// it is being built already or the state is ready and the end exists. It replies with the epoch.
	resetScript = wire.NewScript(store.DeadlineLua, stateLua, `
if state and (string.sub(state, 1, 1) == 'b' or string.sub(ARGV[2], 1, 1) == 'r') then return string.sub(state, 3) end`, store.VacateLua, `
redis.call('ZADD', key, '-inf', ARGV[2])
expire(key)
return string.sub(ARGV[2], 3)`)

	// finishScript takes the epoch of a build.
	finishScript = wire.NewScript(stateLua, `
if state and string.sub(state, 3) == ARGV[1] then become('r' .. string.sub(state, 2)) end
return 1`)

	listScript = wire.NewReadScript(`return redis.call('ZRANGE', KEYS[1], 0, ARGV[1], 'WITHSCORES')`)
)

func newEpoch() string { return rand.Text()[:12] }

// place is a member and its score, times the end's factor.
type place struct {
	score  int64
	member string
}

func (p place) compare(other place) int {
	if c := cmp.Compare(p.score, other.score); c != 0 {
		return c
	}
	return strings.Compare(p.member, other.member)
}

// member names a key so that names sort as keys do.
func (r Ranking) member(key keytype.Key) string { return "m" + r.KeyType.Encode(key) }

func (r Ranking) keyOf(member string) (keytype.Key, bool) {
	encoded, ok := strings.CutPrefix(member, "m")
	if !ok {
		return keytype.Key{}, false
	}
	return r.KeyType.Decode(encoded)
}

func (r Ranking) endKey(g *store.Generation, end End) string {
	if end == Top {
		return r.Name.Key(g.Tag, "top")
	}
	return r.Name.Key(g.Tag, "bottom")
}

// kept is twice what can be asked for, so that members may fall without a scan each time.
func (r Ranking) kept() int { return 2 * int(r.Spec.Keep) }

// offers tells an end of some scores. The nudge is 2 for a write, since above 2^53 a ZSET loses 1.
func (r Ranking) offers(g *store.Generation, end End, places []place, nudge int) (commands []*wire.Command) {
	for chunk := range slices.Chunk(places, offerLimit) {
		offer := offerScript.On(r.endKey(g, end), r.kept(), -nudge).Grow(2 * len(chunk))
		for _, p := range chunk {
			offer.Add(p.score, p.member)
		}
		commands = append(commands, offer)
	}
	return commands
}

// listing is the start of an end.
type listing struct {
	ready    bool
	epoch    string
	places   []place
	complete bool // no member is left out
}

// list reads up to n places. An end that is missing, or holds a foreign member, is not ready.
func (r Ranking) list(ctx context.Context, g *store.Generation, end End, n int) (l listing, err error) {
	read := listScript.On(r.endKey(g, end), n)
	if err := r.Run(ctx, r.endKey(g, end), read); err != nil {
		return l, err
	}
	texts := read.Texts()
	if len(texts) == 0 || len(texts[0]) < 2 || texts[0][0] != 'r' {
		return l, nil
	}
	for pair := range slices.Chunk(texts[2:], 2) {
		score, err := strconv.ParseFloat(pair[1], 64)
		if _, ok := r.keyOf(pair[0]); err != nil || !ok {
			return listing{}, nil
		}
		l.places = append(l.places, place{int64(score), pair[0]})
	}
	l.ready, l.epoch, l.complete = true, texts[0][2:], texts[0][1] == 'w' && len(l.places) < n
	return l, nil
}
