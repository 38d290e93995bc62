package main

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// The maps of these schemas have no generated code, since their codebooks are trained during the run.
const (
	rawSchema = `package: p
collections:
  Rows: {kind: map, version: 1, key: string, value: {type: bytes, max: 16KiB}, capacity: 65_000, codebook: rows.codebook}
`
	citySchema = `package: p
enums:
  Country: {bits: 8, values: [AU, BR, CA, DE, MX, US]}
records:
  City:
    fields:
      country: Country
      admin: {type: string, max: 20}
      name: {type: string, max: 200}
collections:
  Rows: {kind: map, version: 1, key: uint32, value: City, capacity: 135_000, codebook: rows.codebook}
`
)

type rawRow struct {
	Key   string `json:"key"`
	Value string `json:"value"` // in hex digits
}

type cityRow struct {
	Key     uint32       `json:"key"`
	Country data.Country `json:"country"`
	Admin   string       `json:"admin"`
	Name    string       `json:"name"`
}

// weighRaw stores each line of the file as it is, with the name in it.
func (p corpus) weighRaw(ctx context.Context, c config) (footprint, error) {
	d := dataset[string]{size: len(p), id: denseID, value: func(id uint32) string { return string(p[id].JSON) }}
	f, err := d.bestRival(ctx, c, &entrant[string]{name: plainKeys, open: aKeyEach(asIs, p.key)})
	if err != nil {
		return f, err
	}
	var rows []rawRow
	for _, document := range p {
		rows = append(rows, rawRow{document.Name, hex.EncodeToString(document.JSON)})
	}
	f.bulk, err = weighImported(ctx, c, rawSchema, rows, rows[:len(p.lesson())])
	return f, err
}

func weighCities(ctx context.Context, c config, d dataset[data.City]) (footprint, error) {
	f, err := d.bestRival(ctx, c, &entrant[data.City]{name: plainKeys, open: places.keyEach})
	if err != nil {
		return f, err
	}
	var rows []cityRow
	for id, city := range d.first(d.size) {
		rows = append(rows, cityRow{id, city.Country, city.Admin, city.Name})
	}
	f.bulk, err = weighImported(ctx, c, citySchema, rows, rows)
	return f, err
}

// weighImported trains a codebook on the lesson, imports the rows into a new server, and returns the bytes a row.
func weighImported[R comparable](ctx context.Context, c config, schema string, rows, lesson []R) (float64, error) {
	const lessonFile = "lesson.jsonl"
	addr, stop, err := redistest.Launch(c.server)
	if err != nil {
		return 0, err
	}
	defer stop()
	rdb := redis.NewClient(&redis.Options{Addr: addr})
	defer rdb.Close()
	url := "redis://" + addr

	var grown int64
	err = inWorkshop(ctx, schema, func(w workshop) error {
		if err := writeRows(w, lessonFile, slices.Values(lesson)); err != nil {
			return err
		}
		if err := writeRows(w, rowsFile, slices.Values(rows)); err != nil {
			return err
		}
		if _, err := w.run(ctx, "train", schemaFile, "Rows", "--from", lessonFile); err != nil {
			return err
		}
		grown, err = measure.Growth(ctx, rdb, func() error {
			_, err := w.run(ctx, "import", "rows", rowsFile, "--schema", schemaFile, "--url", url)
			return err
		})
		if err != nil {
			return err
		}
		exported, err := w.run(ctx, "export", "rows", "--json", "--url", url)
		if err != nil {
			return err
		}
		return sameRows(exported.stdout, rows)
	})
	return float64(grown) / float64(len(rows)), err
}

// sameRows fails unless some JSON Lines have exactly those rows, in any order.
func sameRows[R comparable](exported []byte, rows []R) error {
	missing := make(map[R]bool, len(rows))
	for _, row := range rows {
		missing[row] = true
	}
	for line := range bytes.Lines(exported) {
		var row R
		if err := json.Unmarshal(line, &row); err != nil {
			return err
		}
		if !missing[row] {
			return fmt.Errorf("export wrote %v, which was not imported", row)
		}
		delete(missing, row)
	}
	if len(missing) > 0 {
		return fmt.Errorf("export left out %d rows", len(missing))
	}
	return nil
}
