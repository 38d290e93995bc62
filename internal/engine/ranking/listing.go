package ranking

import (
	"context"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/store"
)

// listing is the start of an end. That of an end which cannot be read has no places, and is not complete.
type listing struct {
	phase    string // empty for an end that is missing, or holds a foreign member
	epoch    string
	places   []place
	complete bool // no member of the ranking is left out
	more     bool // a longer listing may have more places
}

// list reads up to n places.
func (e Engine) list(ctx context.Context, g *store.Generation, end End, n int) (l listing, err error) {
	read := listScript.On(e.endKey(g, end), n)
	if err := e.store.Run(ctx, e.endKey(g, end), read); err != nil {
		return l, err
	}
	texts := read.Texts()
	if len(texts) == 0 || len(texts[0]) < 2 {
		return l, nil
	}
	for pair := range slices.Chunk(texts[2:], 2) {
		p, ok := e.parsePlace(pair[0], pair[1])
		if !ok {
			return listing{}, nil
		}
		l.places = append(l.places, p)
	}
	state := texts[0]
	l.phase = state[:1]
	l.epoch = state[2:]
	switch l.phase {
	case ready:
		l.complete = state[1] == 'w' && len(l.places) < n
	case building:
		bound, ok := e.boundOf(l.epoch)
		l.places = slices.DeleteFunc(l.places, func(p place) bool { return !ok || p.compare(bound) > 0 })
	default:
		return listing{}, nil
	}
	l.more = len(l.places) == n
	return l, nil
}

func (e Engine) parsePlace(member, score string) (place, bool) {
	_, ok := e.keyOf(member)
	listed, err := strconv.ParseFloat(score, 64)
	return place{int64(listed), member}, ok && err == nil
}

// boundOf returns the bound that the script extend put in an epoch.
func (e Engine) boundOf(epoch string) (place, bool) {
	words := strings.Fields(epoch)
	if len(words) != 3 {
		return place{}, false
	}
	member, err := hex.DecodeString(words[2])
	bound, ok := e.parsePlace(string(member), words[1])
	return bound, ok && err == nil
}
