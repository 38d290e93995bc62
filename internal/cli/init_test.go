package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// cityPrinter writes the store as CSV, through generated code.
const cityPrinter = `package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"

	"example.com/app/geo"
)

func main() {
	ctx, out := context.Background(), csv.NewWriter(os.Stdout)
	defer out.Flush()
	cities, err := geo.OpenCities(ctx, redis.NewClient(&redis.Options{Addr: os.Args[1]}), geo.CitiesV1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("id,name,country,admin,feature,population,lat,lon")
	for e, err := range cities.All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		c := e.Value
		out.Write([]string{fmt.Sprint(e.Key), c.Name, c.Country, c.Admin, c.Feature,
			fmt.Sprint(c.Population), fmt.Sprint(c.Lat), fmt.Sprint(c.Lon)})
	}
}
`

// citiesIn returns a CSV text's cells by their row's key and their column, with coordinates in one spelling.
func citiesIn(t *testing.T, text string) map[[2]string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 1000 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	cells := map[[2]string]string{}
	for _, row := range rows[1:] {
		for i, column := range rows[0][1:] {
			cell := row[i+1]
			if x, err := strconv.ParseFloat(cell, 64); err == nil && (column == "lat" || column == "lon") {
				cell = fmt.Sprint(x)
			}
			cells[[2]string{row[0], column}] = cell
		}
	}
	return cells
}

func checkCities(t *testing.T, what, text string, want map[[2]string]string) {
	t.Helper()
	got := citiesIn(t, text)
	if len(got) != len(want) {
		t.Errorf("%s has %d cells, want %d", what, len(got), len(want))
	}
	for at, cell := range want {
		if got[at] != cell {
			t.Fatalf("%s has %q at %s, want %q", what, got[at], at, cell)
		}
	}
}

// SHARDGEN_CITIES names a file of all cities, in place of the example's sample.
func TestFromAFileToAStoreAndThenToCode(t *testing.T) {
	m, addr := gotest.New(t), redistest.Start(t).Addr
	input, err := os.ReadFile(cmp.Or(os.Getenv("SHARDGEN_CITIES"), filepath.Join(gotest.Root(t), "examples", "cities", "sample.csv")))
	if err != nil {
		t.Fatal(err)
	}
	m.Write("cities.csv", string(input))
	run := func(says string, args ...string) string {
		t.Helper()
		var stdout, stderr strings.Builder
		if code := Run(args, nil, &stdout, &stderr); code != exitOK || !strings.Contains(stdout.String(), says) {
			t.Fatalf("%s: exit status %d, want output with %q\n%.2000s%s", args, code, says, &stdout, &stderr)
		}
		return stdout.String()
	}
	data, schema, url, want := m.File("cities.csv"), m.File("geo/geo.yaml"), "--url=redis://"+addr, citiesIn(t, string(input))

	run("prefix cities", "init", schema, "--from", data)
	run("population", "plan", schema)
	run("", "import", "cities", data, "--schema", schema, url)
	run("Andorra la Vella", "get", "cities", "3041563", url)
	checkCities(t, "the export", run("key,", "export", "cities", url), want)

	lock := m.Read("geo/geo.lock.yaml")
	run("", "generate", schema)
	if m.Read("geo/geo.lock.yaml") != lock {
		t.Error("generate changed the lock that import wrote")
	}
	t.Run("a program reads the store", func(t *testing.T) {
		slow.Test(t)
		m.Write("main.go", cityPrinter)
		out, err := m.Go("run", ".", addr)
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		checkCities(t, "the program's output", out, want)
	})
}
