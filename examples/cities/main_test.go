package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/examples/cities/geo"
	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runAndExpect(t *testing.T, url, path string, lookups []string, wants ...string) string {
	t.Helper()
	var out strings.Builder
	check(t, run(t.Context(), &out, url, path, lookups))
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
	return out.String()
}

// allCities returns the path of the whole GeoNames file.
func allCities(t *testing.T) string {
	t.Helper()
	path := os.Getenv("SHARDGEN_CITIES")
	if path == "" {
		t.Skip("set SHARDGEN_CITIES to the absolute path of the file of all 135,233 cities")
	}
	return path
}

func TestEmbedded(t *testing.T) {
	runAndExpect(t, "", "", []string{"3143244", "1"},
		"Stored 2000 cities", "3143244  Oslo, NO: 580000 people at 59.91273, 10.74609\n", " 1  not found\n")
}

func TestARealServerIsLeftAsItWas(t *testing.T) {
	srv := redistest.Start(t)
	rdb := srv.Client()
	check(t, rdb.Set(t.Context(), "cities", "someone else's", 0).Err())
	runAndExpect(t, "redis://"+srv.Addr, "", nil, "Stored 2000 cities", "Shanghai, CN", "all columns", "nearly empty shards")
	if keys := rdb.Keys(t.Context(), "*").Val(); len(keys) != 1 || keys[0] != "cities" {
		t.Errorf("the server holds %q", keys)
	}
}

func TestEveryCellComesBack(t *testing.T) {
	t.Run("sample", func(t *testing.T) { roundTrip(t, "sample.csv", 2000) })
	t.Run("all", func(t *testing.T) { roundTrip(t, allCities(t), 135_233) })
}

// roundTrip compares what is stored with the file's own text, so that a loss in
// this program's parser shows too.
func roundTrip(t *testing.T, path string, count int) {
	text, err := os.ReadFile(path)
	check(t, err)
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	check(t, err)
	rows, err := readCities(t.Output(), path)
	check(t, err)
	r := demo.Redis{Client: redistest.Start(t).Client(), Namespace: "test"}
	check(t, loadCities(t.Context(), r, rows))
	expectBuckets(t, r.Client)

	cities, err := geo.OpenCities(t.Context(), r.Client, geo.CitiesV1, shard.WithNamespace(r.Namespace))
	check(t, err)
	degrees := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	stored := map[string]string{}
	for entry, err := range cities.All(t.Context()) {
		check(t, err)
		c := entry.Value
		stored[fmt.Sprint(entry.Key)] = fmt.Sprintf("%q", []string{
			c.Name, c.Country.String(), c.Admin, c.Feature.String(), fmt.Sprint(c.Population), degrees(c.Lat), degrees(c.Lon),
		})
	}
	if len(stored) != count || len(records) != 1+count || len(rows[11189102].Name) != 65 {
		t.Fatalf("%d cities came back of %d lines, with the long name %q", len(stored), len(records), rows[11189102].Name)
	}
	for _, record := range records[1:] {
		if got, want := stored[record[0]], fmt.Sprintf("%q", record[1:]); got != want {
			t.Fatalf("city %s: got %s, want %s", record[0], got, want)
		}
	}
}

// expectBuckets checks that the server holds bucket shards, which are lists, and no hash shard.
func expectBuckets(t *testing.T, rdb redis.UniversalClient) {
	t.Helper()
	shards := 0
	for key := range rdb.Scan(t.Context(), 0, "*", 1000).Iterator().Vals(t.Context()) {
		if strings.Contains(key, ":meta:") {
			continue
		}
		shards++
		if redisType := rdb.Type(t.Context(), key); redisType.Val() != "list" {
			t.Error(redisType)
		}
	}
	if shards == 0 {
		t.Error("found no shard")
	}
}

func TestMemoryOfAllCities(t *testing.T) {
	rows, err := readCities(t.Output(), allCities(t))
	check(t, err)
	r := demo.Redis{Client: redistest.Start(t).Client(), Namespace: "test"}
	perCity := func(load loader) float64 {
		return float64(redistest.UsedMemory(t, r.Client, func() { check(t, load(t.Context(), r, rows)) })) / float64(len(rows))
	}
	sharded := perCity(loadPlaces)
	expectBuckets(t, r.Client)
	plain := perCity(loadJSON(placeJSON))
	t.Logf("bytes a city: %.2f, and %.2f in one HASH of JSON", sharded, plain)
	// The records alone take 14.2 bytes, so a lower figure is a fault in measuring.
	if sharded < 14.2 || sharded > 23.5 || plain < 2*sharded {
		t.Error("want at most 23.5, and under half of the HASH")
	}
}

func TestCSVFromASpreadsheet(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cities.csv")
	check(t, os.WriteFile(path, []byte("\ufeffMy cities\r\n\r\n"+
		"Name;ID;Country;Admin;Feature;Population;Lon;Lat\r\n"+
		";;;;;;;\r\n"+
		"Tromsø;7;no;01;PPLA;52436;18,955083;69,6489\r\n"), 0o600))
	runAndExpect(t, "", path, nil, "5 places: 1.", "Stored 1 cities", "7  Tromsø, NO: 52436 people at 69.64890, 18.95508\n")
}

func TestBadRowsAreNamed(t *testing.T) {
	const start = "id,name,country,admin,feature,population,lat,lon\n1,Oslo,NO,12,PPLC,5,59.9,10.7\n"
	for row, want := range map[string]string{
		"1,A,NO,1,PPL,5,0,0":                                "id 1 is on line 2 too",
		"x,A,NO,1,PPL,5,0,0":                                `id "x" is not a whole number`,
		"2,A,ZZ,1,PPL,5,0,0":                                "ZZ",
		"2,A,NO,1,TOWN,5,0,0":                               "TOWN",
		"2,A,NO,1,PPL,\"1,500\",0,0":                        `population "1,500"`,
		"2,A,NO,1,PPL,33554432,0,0":                         "population",
		"2,A,NO,1,PPL,5,91,0":                               "lat",
		"2,A,NO,1,PPL,5,0,NaN":                              "lon",
		"2,A,NO,1,PPL,5,59N,0":                              `lat "59N" is not a number`,
		"2," + strings.Repeat("n", 201) + ",NO,1,PPL,5,0,0": "name",
	} {
		_, err := parseCities(t.Output(), strings.NewReader(start+row), "f.csv")
		if err == nil || !strings.HasPrefix(err.Error(), "f.csv:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want line 3 and %s", row, err, want)
		}
	}
}
