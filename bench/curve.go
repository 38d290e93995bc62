package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
)

// A curve is the memory of maps from UUIDs to text, on one server.
type curve struct {
	server string
	points []point // by ascending length
}

type point struct {
	length int // the mean, of a value
	weights
}

func curveLengths() []int { return slices.Sorted(maps.Keys(textSubjects)) }

func curveName(length int) string { return "Curve: " + byteCount(length) }

// printCurves measures those lengths on every server.
func printCurves(ctx context.Context, c config, out io.Writer, lengths []int) ([]curve, error) {
	if len(lengths) == 0 {
		return nil, nil
	}
	var curves []curve
	for _, binary := range append([]string{c.server}, c.extraServers...) {
		c.server = binary
		one, err := printCurve(ctx, c, out, lengths)
		if err != nil {
			return nil, fmt.Errorf("the curve of %s: %w", binary, err)
		}
		curves = append(curves, one)
	}
	return curves, nil
}

func printCurve(ctx context.Context, c config, out io.Writer, lengths []int) (curve, error) {
	server, err := serverName(ctx, c.server)
	if err != nil {
		return curve{}, err
	}
	fmt.Fprintf(out, "\n### Curve on %s\n\nBytes an entry, with UUIDs for keys. "+
		"The share is the larger figure for buckets over that for a key each, and holds if it is under 100%%.\n\n", server)
	header(out, 1, slices.Concat([]string{"Value"}, weightColumns, []string{"Share", "Holds"})...)
	measured := curve{server: server}
	for _, length := range lengths {
		fmt.Fprintf(c.progress, "%s on %s\n", curveName(length), server)
		w, err := textSubjects[length].weigh(ctx, c)
		if err != nil {
			return curve{}, err
		}
		share := w.buckets() / w.keyEach
		row(out, slices.Concat([]string{byteCount(length)}, w.cells(), []string{fmt.Sprintf("%.1f%%", 100*share), verdict(share < 1)})...)
		measured.points = append(measured.points, point{length, w})
	}
	return measured, nil
}
