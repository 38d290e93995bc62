package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// readCities makes datasets of the cities in a file, lowest ids first. It gives them
// all one country, since every country takes the same single byte.
func readCities(path string) (func(size int) dataset[data.City], error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := map[uint32]data.City{}
	for row, err := range tabular.Rows(f, path, "id", "name", "admin") {
		if err != nil {
			return nil, err
		}
		id, err := strconv.ParseUint(row.Cells[0], 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: the id %q is not a whole number below 2^32", path, row.Line, row.Cells[0])
		}
		rows[uint32(id)] = data.City{Name: row.Cells[1], Admin: row.Cells[2], Country: data.CountryUS}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: there are no rows below the header", path)
	}
	ids := slices.Sorted(maps.Keys(rows))
	return func(size int) dataset[data.City] {
		return dataset[data.City]{
			size:  min(size, len(ids)),
			id:    func(i int) uint32 { return ids[i] },
			value: func(id uint32) data.City { return rows[id] },
		}
	}, nil
}
