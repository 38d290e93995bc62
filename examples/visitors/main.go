// Visitors counts a day's visitors in three ways, with the memory and the error of
// each, and then a week's active users from bitmaps. The traffic is made up.
//
//	go run ./examples/visitors [-url redis://localhost:6379] [-visitors N]
//
// It works in a namespace of its own, and removes what it wrote.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/shardgen/shardgen/examples/internal/demo"
)

// maxVisitors bounds the traffic, which is held in memory.
const maxVisitors = 10_000_000

func main() {
	url := flag.String("url", "", demo.URLUsage)
	n := flag.Int("visitors", 50_000, "how many different visitors come in the day, and how many users there are")
	flag.Parse()
	demo.MainWithoutArguments("visitors", func(ctx context.Context) error {
		return run(ctx, os.Stdout, *url, *n)
	})
}

func run(ctx context.Context, out io.Writer, url string, n int) error {
	if n < 1 || n > maxVisitors {
		return fmt.Errorf("-visitors is %d: it must be from 1 to %d", n, maxVisitors)
	}
	today := time.Now().UTC()
	return demo.With(ctx, url, func(r demo.Redis) error {
		if err := countDay(ctx, out, r, today, n); err != nil {
			return err
		}
		return countWeek(ctx, out, r, today, n)
	})
}
