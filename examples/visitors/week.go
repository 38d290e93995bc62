package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/visitors/traffic"
	"github.com/shardgen/shardgen/runtime/shard"
)

const daysAWeek = 7

func countWeek(ctx context.Context, out io.Writer, r demo.Redis, today time.Time, users int) error {
	active, err := traffic.OpenActive(ctx, r.Client, traffic.ActiveV1, shard.WithNamespace(r.Namespace))
	if err != nil {
		return err
	}
	week := make([]*traffic.ActivePartition, daysAWeek) // today first
	for ago := range week {
		week[ago] = active.In(today.AddDate(0, 0, -ago))
		if err := week[ago].SetMany(ctx, signIns(users, ago)); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nOf %d users, these signed in during the last week:\n\n", users)
	for _, question := range []struct {
		when  string
		count func(context.Context) (int64, error)
	}{
		{"today", week[0].Len},
		{"on any day", active.Union(week...).Len},
		{"on every day", active.Intersect(week...).Len},
		{"today only", active.Difference(week...).Len},
	} {
		n, err := question.count(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "  %-18s %9d\n", question.when, n)
	}
	return nil
}
