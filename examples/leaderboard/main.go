// Leaderboard ranks a game's players, and shows its leaders before and after a
// round in which one rises, one falls and one leaves. The scores are made up.
//
//	go run ./examples/leaderboard [-url redis://localhost:6379] [-players N]
//
// It works in a namespace of its own, and removes what it wrote.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/leaderboard/game"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	minPlayers = 10
	maxPlayers = 1_000_000 // the schema's capacity
)

func main() {
	url := flag.String("url", "", demo.URLUsage)
	n := flag.Int("players", 2_000, "how many players there are")
	flag.Parse()
	demo.MainWithoutArguments("leaderboard", func(ctx context.Context) error {
		return run(ctx, os.Stdout, *url, *n)
	})
}

func run(ctx context.Context, out io.Writer, url string, players int) error {
	if players < minPlayers || players > maxPlayers {
		return fmt.Errorf("-players is %d: it must be from %d to %d", players, minPlayers, maxPlayers)
	}
	return demo.With(ctx, url, func(r demo.Redis) error {
		scores, err := game.OpenScores(ctx, r.Client, game.ScoresV1, shard.WithNamespace(r.Namespace))
		if err != nil {
			return err
		}
		if err := load(ctx, out, r, scores, players); err != nil {
			return err
		}
		if err := show(ctx, out, "The leaders", scores.Top); err != nil {
			return err
		}
		if err := playRound(ctx, out, scores); err != nil {
			return err
		}
		if err := show(ctx, out, "The leaders now", scores.Top); err != nil {
			return err
		}
		return show(ctx, out, "The last, from the bottom", scores.Bottom)
	})
}
