package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// english formats with separators of thousands.
var english = message.NewPrinter(language.English)

func row(out io.Writer, cells ...string) { fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | ")) }

// header starts a table whose first columns are text, and the rest figures.
func header(out io.Writer, text int, cells ...string) {
	row(out, cells...)
	fmt.Fprintf(out, "|%s%s\n", strings.Repeat("---|", text), strings.Repeat("--:|", len(cells)-text))
}

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

// serverName is such as "Redis 7.0.15".
func serverName(ctx context.Context, binary string) (string, error) {
	version, err := exec.CommandContext(ctx, binary, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("asking %s its version: %w; -server, -redis8 and -extra-servers name the servers' binaries", binary, err)
	}
	name, _, _ := strings.Cut(strings.TrimSpace(string(version)), " sha=")
	return strings.Replace(name, "server v=", "", 1), nil
}

func printSetting(ctx context.Context, c config, out io.Writer) error {
	var servers []string
	for _, binary := range slices.DeleteFunc([]string{c.server, c.server8}, func(s string) bool { return s == "" }) {
		name, err := serverName(ctx, binary)
		if err != nil {
			return err
		}
		servers = append(servers, name)
	}
	fmt.Fprintf(out, "%s on loopback; go-redis %s; %s on %s/%s with %d cores.\n", strings.Join(servers, " and "),
		redis.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintf(out, "A time is for one item: the median of %d or more interleaved repeats, ± half their interquartile range.\n", c.repeats)
	if c.packages == "" {
		fmt.Fprintln(out, "Without -packages, the packages are a small sample, so their targets for memory and for train do not apply.")
	}
	if c.scale != 1 {
		fmt.Fprintf(out, "Sizes are scaled by %g, but the schema's capacities are not, so the targets do not apply.\n", c.scale)
	}
	return nil
}

func (o outcome) print(out io.Writer) {
	fmt.Fprintf(out, "\n### %s\n\n%s.\n\n", o.tableName(), o.about)
	works := slices.DeleteFunc(slices.Clone(o.works), func(w work) bool { return w.hidden })
	columns := []string{"Contender", "Bytes an entry"}
	for _, w := range works {
		columns = append(columns, w.name)
	}
	header(out, 1, columns...)
	for _, who := range o.contenders {
		cells := []string{who, fmt.Sprintf("%.2f", o.bytes[who])}
		for _, w := range works {
			cells = append(cells, o.timings[w.name].nanos(who).duration())
		}
		row(out, cells...)
	}
}
