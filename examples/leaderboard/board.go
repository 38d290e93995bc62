package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/leaderboard/game"
	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	shown   = 5
	jackpot = 1_000_000 // more than any score of the season
)

type standing = shard.Entry[game.PlayerID, int64]

// season yields each player's points so far.
func season(players int) iter.Seq2[game.PlayerID, int64] {
	return func(yield func(game.PlayerID, int64) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for id := range game.PlayerID(players) {
			if !yield(id, random.Int64N(jackpot)) {
				return
			}
		}
	}
}

func load(ctx context.Context, out io.Writer, r demo.Redis, scores *game.Scores, players int) error {
	fill := func() error { return scores.SetMany(ctx, season(players)) }
	if r.Embedded {
		fmt.Fprintf(out, "Ranking %d players. Pass -url to measure their memory on a real server.\n", players)
		return fill()
	}
	grown, err := measure.Growth(ctx, r.Client, fill)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d players take %d bytes, or %.1f each.\n", players, grown, float64(grown)/float64(players))
	if players < maxPlayers {
		fmt.Fprintf(out, "The shards are sized for -players %d, and cost least a player when full.\n", maxPlayers)
	}
	return nil
}

// playRound changes both ends of the board.
func playRound(ctx context.Context, out io.Writer, scores *game.Scores) error {
	leaders, err := scores.Top(ctx, 2)
	if err != nil {
		return err
	}
	last, err := scores.Bottom(ctx, 1)
	if err != nil {
		return err
	}
	loser := leaders[0].Key
	leaver := leaders[1].Key
	winner := last[0].Key
	if err := scores.Set(ctx, loser, 0); err != nil {
		return err
	}
	if _, err := scores.Remove(ctx, leaver); err != nil {
		return err
	}
	if _, err := scores.Incr(ctx, winner, jackpot); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nPlayer %d loses everything, %d leaves, and %d wins the jackpot.\n", loser, leaver, winner)
	return nil
}

func show(ctx context.Context, out io.Writer, title string, end func(context.Context, int) ([]standing, error)) error {
	standings, err := end(ctx, shown)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%s:\n\n", title)
	for i, s := range standings {
		fmt.Fprintf(out, "  %d. player %-7d %8d\n", i+1, s.Key, s.Value)
	}
	return nil
}
