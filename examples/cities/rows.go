package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/examples/cities/geo"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

//go:embed sample.csv
var sample string

var columns = []string{"id", "name", "country", "admin", "feature", "population", "lat", "lon"}

type table = map[geo.CityID]geo.City

// readCities reads the file at path, or the sample if path is empty. Every city
// that it returns fits the schema, so a bad row stops the run before any write.
func readCities(out io.Writer, path string) (table, error) {
	if path == "" {
		fmt.Fprintln(out, "Using a sample of GeoNames (https://www.geonames.org, CC BY 4.0).")
		return parseCities(out, strings.NewReader(sample), "sample.csv")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return parseCities(out, f, path)
}

func parseCities(out io.Writer, r io.Reader, name string) (table, error) {
	rows, lines := table{}, map[geo.CityID]int{}
	var p parser
	for row, err := range tabular.Rows(r, name, columns...) {
		if err != nil {
			return nil, err
		}
		id, city := p.city(row.Cells)
		if p.err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, row.Line, p.err)
		}
		if first, ok := lines[id]; ok {
			return nil, fmt.Errorf("%s:%d: id %d is on line %d too: remove one of the rows", name, row.Line, id, first)
		}
		rows[id], lines[id] = city, row.Line
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: there are no rows below the header", name)
	}
	if p.rounded > 0 {
		fmt.Fprintf(out, "Coordinates rounded to the schema's 5 places: %d.\n", p.rounded)
	}
	return rows, nil
}

// A parser turns cells into values, and keeps the first error.
type parser struct {
	err     error
	rounded int
}

func (p *parser) city(cells []string) (geo.CityID, geo.City) {
	id := geo.CityID(p.whole("id", cells[0]))
	country, badCountry := geo.ParseCountry(strings.ToUpper(cells[2]))
	feature, badFeature := geo.ParseFeature(strings.ToUpper(cells[4]))
	city := geo.City{
		Name: cells[1], Country: country, Admin: cells[3], Feature: feature,
		Population: p.whole("population", cells[5]),
		Lat:        p.degrees("lat", cells[6]),
		Lon:        p.degrees("lon", cells[7]),
	}
	_, tooLarge := city.MarshalBinary()
	p.err = cmp.Or(p.err, badCountry, badFeature, tooLarge)
	return id, city
}

func (p *parser) whole(column, cell string) uint32 {
	n, err := strconv.ParseUint(cell, 10, 32)
	if err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("%s %q is not a whole number below 2^32, written in digits alone", column, cell))
	}
	return uint32(n)
}

// degrees takes a comma for a decimal mark, since no coordinate has thousands.
func (p *parser) degrees(column, cell string) float64 {
	exact, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("%s %q is not a number of degrees, such as -73.5", column, cell))
	}
	rounded := math.Round(exact*1e5) / 1e5
	if rounded != exact {
		p.rounded++
	}
	return rounded
}

func parseIDs(args []string) ([]geo.CityID, error) {
	var p parser
	var ids []geo.CityID
	for _, arg := range args {
		ids = append(ids, geo.CityID(p.whole("id", arg)))
	}
	if p.err != nil {
		return nil, fmt.Errorf("%w: the arguments are flags, and then ids to look up", p.err)
	}
	return ids, nil
}

func mostPopulous(rows table, n int) []geo.CityID {
	ids := slices.SortedFunc(maps.Keys(rows), func(a, b geo.CityID) int {
		return cmp.Or(cmp.Compare(rows[b].Population, rows[a].Population), cmp.Compare(a, b))
	})
	return ids[:min(n, len(ids))]
}
