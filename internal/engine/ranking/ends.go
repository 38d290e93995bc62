package ranking

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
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
// score. That is why a writer nudges a listed score that is too good, and changes the epoch if it is exact.
// Nudging that one too would put tied members' true places after the last listed one.
//
// The first member, at minus infinity, is the state: 'r' for ready or 'b' for being built, then 'c'
// for cut or 'w' for whole, then the epoch. Every other member starts with 'm'.
//
// Of an end that is being built, the two rules hold only up to its bound, if its epoch names one.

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

// A nudge is added to a listed score that is too good. A writer's is -2, since above 2^53 a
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

// pipelineCommands keeps pipelines short, since each command may take a millisecond.
const pipelineCommands = 32

func (e Engine) send(ctx context.Context, commands []*wire.Command) error {
	for some := range slices.Chunk(commands, pipelineCommands) {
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

// Listed decodes a member of an end and its score there, as an entry of the engine.
func (e Engine) Listed(end End, member, score string) (store.Entry, bool) {
	key, _ := e.keyOf(member)
	p, ok := e.parsePlace(member, score)
	return store.Entry{Key: key, Value: scoreValue(p.score * int64(end))}, ok
}
