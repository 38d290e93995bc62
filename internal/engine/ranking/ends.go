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

var bothEnds = []End{Top, Bottom}

// offerLimit keeps a command near a millisecond.
const offerLimit = 256

// The phases of an end, with which its state starts.
const (
	ready    = "r"
	building = "b"
)

// A nudge is added to a listed score that is good enough already. A writer's is -2, since above 2^53 a
// ZSET would lose a step of 1.
const (
	noNudge     = 0
	writerNudge = -2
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
func (e Engine) member(key keytype.Key) string { return "m" + e.store.KeyType.Encode(key) }

func (e Engine) keyOf(member string) (keytype.Key, bool) {
	encoded, ok := strings.CutPrefix(member, "m")
	if !ok {
		return keytype.Key{}, false
	}
	return e.store.KeyType.Decode(encoded)
}

func (e Engine) endKey(g *store.Generation, end End) string {
	if end == Top {
		return e.store.Name.Key(g.Tag, "top")
	}
	return e.store.Name.Key(g.Tag, "bottom")
}

// kept is twice what can be asked for, so that members may fall without a scan each time.
func (e Engine) kept() int { return 2 * int(e.store.Spec.Keep) }

// reset returns the command that empties an end and gives it a phase.
func (e Engine) reset(g *store.Generation, end End, phase string) *wire.Command {
	return resetScript.On(e.endKey(g, end), g.Deadline, phase, newEpoch())
}

// send keeps pipelines short, since each command may take a millisecond.
func (e Engine) send(ctx context.Context, commands []*wire.Command) error {
	for some := range slices.Chunk(commands, 32) {
		if err := e.store.Client.Do(ctx, some...); err != nil {
			return err
		}
	}
	return nil
}

// offers returns the commands that tell an end of some scores.
func (e Engine) offers(g *store.Generation, end End, places []place, nudge int) (commands []*wire.Command) {
	for chunk := range slices.Chunk(places, offerLimit) {
		offer := offerScript.On(e.endKey(g, end), e.kept(), nudge).Grow(2 * len(chunk))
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
func (e Engine) list(ctx context.Context, g *store.Generation, end End, n int) (l listing, err error) {
	read := listScript.On(e.endKey(g, end), n)
	if err := e.store.Run(ctx, e.endKey(g, end), read); err != nil {
		return l, err
	}
	texts := read.Texts()
	if len(texts) == 0 || len(texts[0]) < 2 || !strings.HasPrefix(texts[0], ready) {
		return l, nil
	}
	for pair := range slices.Chunk(texts[2:], 2) {
		score, err := strconv.ParseFloat(pair[1], 64)
		if _, ok := e.keyOf(pair[0]); err != nil || !ok {
			return listing{}, nil
		}
		l.places = append(l.places, place{int64(score), pair[0]})
	}
	state := texts[0]
	l.ready = true
	l.complete = state[1] == 'w' && len(l.places) < n
	l.epoch = state[2:]
	return l, nil
}

// Listed decodes a member of an end and its score there, as an entry of the engine.
func (e Engine) Listed(end End, member, score string) (store.Entry, bool) {
	key, ok := e.keyOf(member)
	listed, err := strconv.ParseFloat(score, 64)
	return store.Entry{Key: key, Value: scoreValue(int64(listed) * int64(end))}, ok && err == nil
}
