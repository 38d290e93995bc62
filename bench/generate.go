package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shardgen/shardgen/internal/cli"
)

const labelsACollection = 50

func generateSuite(c config) *suite {
	whole := c.scaled(200)
	collections := map[string]int{shardgen: whole, aTenth: whole / 10}
	return &suite{name: "the generator", works: []work{{
		name: "Generate", rounds: 1,
		attempt: func(ctx context.Context, who string) (sample, error) { return generate(ctx, collections[who]) },
	}}}
}

// generate times the command on a new schema, from reading it to writing its files.
func generate(ctx context.Context, collections int) (sample, error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "wide.yaml")
	if err := os.WriteFile(path, wideSchema(collections), 0o600); err != nil {
		return sample{}, err
	}
	cost, err := timed(ctx, 1, func() error {
		var said bytes.Buffer
		if status := cli.Run([]string{"generate", path}, nil, &said, &said); status != 0 {
			return fmt.Errorf("exit status %d: %s", status, &said)
		}
		return nil
	})
	if err != nil {
		return cost, err
	}
	code, err := os.ReadFile(filepath.Join(dir, "wide_gen.go"))
	if n := bytes.Count(code, []byte("\nfunc Open")); err == nil && n != collections {
		err = fmt.Errorf("the output opens %d collections, not %d", n, collections)
	}
	return cost, err
}

// wideSchema gives each collection a record and an enum of its own.
func wideSchema(collections int) []byte {
	enums := []byte("enums:\n")
	records := []byte("records:\n")
	maps := []byte("collections:\n")
	for i := range collections {
		enums = fmt.Appendf(enums, "  Tag%d:\n    bits: 8\n    values:\n", i)
		for label := range labelsACollection {
			enums = fmt.Appendf(enums, "      - label%d\n", label)
		}
		records = fmt.Appendf(records, "  Row%[1]d: {fields: {tag: Tag%[1]d, hits: uint25, name: {type: string, max: 50}}}\n", i)
		maps = fmt.Appendf(maps, "  Table%[1]d: {kind: map, version: 1, key: uint32, value: Row%[1]d, capacity: 1000}\n", i)
	}
	return fmt.Appendf(nil, "package: wide\n%s%s%s", enums, records, maps)
}
