// Evolve takes a service through a rolling deploy in which its profiles gain a field and ten times
// the capacity, while made-up users keep logging in. At the end it checks that every login counted.
//
//	go run ./examples/evolve [-url redis://localhost:6379]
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
)

func main() {
	url := flag.String("url", "", demo.URLUsage)
	flag.Parse()
	demo.MainWithoutArguments("evolve", func(ctx context.Context) error {
		return run(ctx, os.Stdout, *url)
	})
}

func run(ctx context.Context, out io.Writer, url string) error {
	return demo.With(ctx, url, func(r demo.Redis) error {
		d := &deploy{out: out, redis: r}
		defer d.oldTraffic.stop()
		defer d.newTraffic.stop()
		for i, step := range []struct {
			title string
			run   func(context.Context) error
		}{
			{"The first release serves its users", d.launch},
			{"The second release starts beside it", d.roll},
			{"The first release stops, and a dry run converts every profile", d.rehearse},
			{"Migrate: from here there is no way back", d.migrate},
			{"Reshard, and ten times the users sign up", d.grow},
			{"The traffic stops, and the logins are counted", d.audit},
		} {
			fmt.Fprintf(out, "%d. %s\n", i+1, step.title)
			if err := step.run(ctx); err != nil {
				return fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		return nil
	})
}
