package survey

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	maxValues     = 10_000 // that are read of one pattern
	valuesAtATime = 100
	leastGain     = 0.1 // below which a pattern is not worth moving

	// A plan is this close to the memory that the same entries take, and further off if its codebook is not the final one.
	planMargin     = 0.10
	codebookMargin = 0.20
)

// draft is where a schema would be. Nothing is written there.
var draft = scaffold.Site{Path: "survey.yaml", Package: "survey"}

// estimate completes a group's summary. It fails only if the server does.
func (s *surveyor) estimate(ctx context.Context, g *group, all []*group) error {
	p := &g.summary
	if g.collection {
		p.Note = "these are a shardgen collection already"
		return nil
	}
	if g.alone && p.Type == source.String {
		p.Note = "one string gains nothing"
		return nil
	}
	s.Progress("reading " + g.pattern)
	if !g.alone {
		p.Exclude = g.exclusions(all)
	}
	guess, err := s.guess(ctx, g)
	if err == nil {
		err = p.plan(guess, g.bytesOfOtherTypes())
	}
	if errors.As(err, new(infer.Unsuited)) || errors.Is(err, source.ErrWrongSource) || errors.Is(err, fault.ErrNotFound) {
		p.Note = strings.TrimPrefix(err.Error(), source.ErrWrongSource.Error()+": ")
		return nil
	}
	return err
}

// guess reads some of a group's values, and returns the collection for all that the group stands for.
func (s *surveyor) guess(ctx context.Context, g *group) (*infer.Guess, error) {
	p := &g.summary
	reader, err := infer.NewKeysReader(ctx, s.client, infer.KeysOptions{Selection: source.Selection{From: p.Pattern, Exclude: p.Exclude}})
	if err != nil {
		return nil, err
	}
	read := 0
	pace := func(items int) (bool, error) {
		read += items
		return read < maxValues, s.pacer.wait(ctx, items)
	}
	if g.alone {
		return s.guessElements(ctx, reader, g.keys[0], pace)
	}
	var names []string
	for _, k := range g.keys {
		switch {
		case k.redisType != p.Type:
		case k.bytes > infer.LongestSource:
			return nil, infer.Unsuited("some values are too long for one entry; a large HASH, SET, ZSET or LIST can be a source by itself")
		default:
			names = append(names, k.name)
		}
	}
	rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] }) // They came master by master.
	guess, err := reader.ReadSample(ctx, names, min(s.pacer.pageSize(), valuesAtATime), pace)
	if err != nil {
		return nil, err
	}
	guess.Scale(p.Keys * int64(len(names)) / int64(len(g.keys)))
	return guess, nil
}

func (s *surveyor) guessElements(ctx context.Context, reader *infer.KeysReader, k key, pace infer.Pacer) (*infer.Guess, error) {
	guess, err := reader.ReadElements(ctx, pace)
	if err != nil {
		return nil, err
	}
	size := source.SizeOf(k.name, k.redisType)
	if err := s.client.Do(ctx, size); err != nil && !wire.WrongType(err) {
		return nil, err
	}
	guess.Scale(max(size.Int(), guess.Rows))
	return guess, nil
}

// plan sets the kind and the estimate, which includes some bytes that stay as they are.
func (p *Pattern) plan(guess *infer.Guess, stays int64) error {
	if err := guess.Train(draft, guess.KeptEntries); err != nil {
		return err
	}
	spec, err := guess.Load(draft)
	if err != nil {
		return err
	}
	sample, err := plan.NewSample(spec)
	if err != nil {
		return err
	}
	if err := guess.KeptEntries(spec, sample.Add); err != nil {
		return err
	}
	margin := planMargin
	if guess.Codebook != nil && sample.Rows() < guess.Rows {
		margin = codebookMargin
	}
	p.Kind = guess.Kind
	p.Estimate = sample.BytesOf(guess.Rows) + stays
	p.EstimateMargin = toHundredths(math.Hypot(margin, p.Margin))
	p.Gains = p.Bytes == 0 || float64(p.Estimate) <= (1-leastGain)*float64(p.Bytes)
	return nil
}
