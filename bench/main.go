// Bench measures shardgen beside code written by hand, on servers that it starts
// itself, and prints the results as Markdown. README.md describes the contenders.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"syscall"
)

type config struct {
	only            *regexp.Regexp
	repeats         int
	scale           float64
	server, server8 string
	extraServers    []string
	cities          string // a file, or empty for synthetic ones
	packages        string // a file, or empty for the example's sample
	profile         string
	chart, curve    string
	tenfold         bool
	progress        io.Writer
}

// scaled is a size after -scale.
func (c config) scaled(n int) int { return max(10, int(float64(n)*c.scale)) }

// rounds is a number of rounds after -scale, which only lowers it.
func (c config) rounds(n int) int { return max(1, int(float64(n)*min(c.scale, 1))) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	c, err := parse(args, progress)
	if err != nil {
		return err
	}
	if c.profile != "" {
		f, err := os.Create(c.profile)
		if err != nil {
			return err
		}
		defer f.Close()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if c.tenfold {
		return tenfold(ctx, c, out)
	}
	return compare(ctx, c, out)
}

func parse(args []string, progress io.Writer) (config, error) {
	c := config{progress: progress}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(progress)
	only := flags.String("only", "", "run the rows and tables whose names match this `regexp`, in any case")
	flags.IntVar(&c.repeats, "repeats", 3, "how often to time each contender; brief work is timed a multiple of that")
	flags.Float64Var(&c.scale, "scale", 1, "a `factor` on every size, up to 10")
	flags.StringVar(&c.server, "server", "redis-server", "the server's `binary`")
	flags.StringVar(&c.server8, "redis8", "", "a `binary` of Redis 8.8 or later, to measure its arrays too")
	extraServers := flags.String("extra-servers", os.Getenv("SHARDGEN_EXTRA_SERVERS"), "further `binaries` for the curve, listed as in PATH")
	flags.StringVar(&c.cities, "cities", os.Getenv("SHARDGEN_CITIES"), "a CSV `file` of the cities for their memory targets")
	flags.StringVar(&c.packages, "packages", os.Getenv("SHARDGEN_PACKAGES"), "a JSON Lines `file` of Debian's packages, in place of a sample")
	flags.StringVar(&c.profile, "cpuprofile", "", "write the client's CPU profile to this `file`")
	flags.StringVar(&c.chart, "chart", "", "draw bytes an entry in this SVG `file`")
	flags.StringVar(&c.curve, "curve", "", "draw memory by the size of a value in this SVG `file`")
	flags.BoolVar(&c.tenfold, "tenfold", false, "compare shardgen with itself at ten times the size")
	err := flags.Parse(args)
	switch {
	case err != nil:
		return c, err
	case flags.NArg() > 0:
		return c, fmt.Errorf("%q is not a flag: pick rows with -only", flags.Arg(0))
	case c.repeats < 1:
		return c, errors.New("-repeats must be at least 1")
	case !(c.scale > 0 && c.scale <= 10):
		return c, errors.New("-scale must be above 0 and at most 10")
	case c.tenfold && (c.chart != "" || c.curve != ""):
		return c, errors.New("-tenfold draws no chart: leave out -chart and -curve")
	}
	c.extraServers = filepath.SplitList(*extraServers)
	c.only, err = regexp.Compile("(?i)" + *only)
	if err != nil {
		return c, fmt.Errorf("-only: %w", err)
	}
	return c, nil
}
