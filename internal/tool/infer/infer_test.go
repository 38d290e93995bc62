package infer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

func guessOf(text, name, key string) (*Guess, error) {
	return FromFile(strings.NewReader(text), name, FileOptions{Key: key})
}

func mustGuess(t *testing.T, text string) *Guess {
	t.Helper()
	g, err := guessOf(text, "things.csv", "")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// often repeats some cells.
func often(cells string) string { return strings.Repeat(cells+"|", 9) + cells }

func TestTypes(t *testing.T) {
	const id = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
	for cells, want := range map[string]string{
		"0|255":                                  "uint9",
		"-3|100":                                 "int9",
		"1||NULL":                                "{type: uint2, optional: true}",
		`"1,234"|5`:                              "uint12",
		"18446744073709551615":                   "uint64",
		"18446744073709551615|-1":                "{type: string, max: 40}",
		"18446744073709551616":                   "{type: string, max: 40}",
		"1|01":                                   "{type: string, max: 20}",
		"+4712345678":                            "{type: string, max: 30}",
		"1E5|2":                                  "{type: string, max: 20}",
		"12.0|3.0":                               "uint5",
		"12.0|3.5":                               "{type: decimal, min: 0, max: 30, places: 1}",
		"12.50|3":                                "{type: decimal, min: 0, max: 30, places: 2}",
		"-1234.5|0.25":                           "{type: decimal, min: -3_000, max: 3_000, places: 2}",
		"0.30000000000000004|1e-7":               "float64",
		"0.12345678901234567890123":              "{type: string, max: 50}",
		"yes|No":                                 "bool",
		"TRUE|":                                  "{type: bool, optional: true}",
		"NO|NO|NO":                               "{type: string, max: 20}",
		often("a|b|"):                            "V",
		often("a|b") + "|c":                      "{type: string, max: 20}",
		often("Jan 2024|Feb 2024"):               "{type: string, max: 20}",
		often("January|February"):                "{type: string, max: 20}",
		often("ann@example.com|bo@example.com"):  "{type: string, max: 30}",
		often("$5|$10.50"):                       "{type: string, max: 20}",
		often("example.com|example.org"):         "{type: string, max: 30}",
		often("1|2|3") + "|5000000000":           "varuint",
		often("-1|2|3") + "|5000000000":          "varint",
		"192.168.100.101|192.168.100.102":        "ip",
		"10.0.0.1|::1|":                          "{type: ip, optional: true}",
		"10.0.0.1|2001:DB8::1":                   "{type: string, max: 30}",
		"100.200.300|1.234.567":                  "{type: string, max: 30}",
		`2|"2,4"|3`:                              "{type: string, max: 20}",
		`"2,05"|"2,4"`:                           "{type: decimal, min: 0, max: 5, places: 2}",
		"1.1|1.10":                               "{type: string, max: 20}",
		"4d471183a39a3a11|0000000000000001":      "{type: hex, size: 8}",
		"4d471183a39a3a11|4D471183A39A3A11":      "{type: string, max: 40}",
		"0000000000000002|0000000000000001":      "{type: string, max: 40}",
		"a|b|c":                                  "{type: string, max: 20}",
		"|":                                      "{type: string, max: 20}",
		id:                                       "uuid",
		"2024-01-31|13/01/2024|01/02/2024":       "{type: time, unit: d}",
		"2024-01-31 10:00":                       "{type: time, unit: s}",
		"2024-01-31T10:00:00.25+01:00|":          "{type: time, unit: ms, optional: true}",
		"1931-05-01":                             "{type: time, unit: d, min: 1900-01-01}",
		"0001-01-01":                             "{type: string, max: 20}",
		"1500-01-01T00:00:00.000000001Z":         "{type: string, max: 60}",
		strings.Repeat("x", 20_000) + "|a|b|c|d": "{type: string, max: 40000}",
		strings.Repeat("x", 260_000) + "|a|b|c|d": "{type: string, max: 260000}",
	} {
		text := "id,v\n"
		for i, cell := range strings.Split(cells, "|") {
			text += fmt.Sprint(i, ",", cell, "\n")
		}
		if got := mustGuess(t, text).Fields[0].declaration(); got != want {
			t.Errorf("%.60s: got %s, want %s", cells, got, want)
		}
	}
}

func TestASpreadsheetsFileReadsLikeACleanOne(t *testing.T) {
	clean := mustGuess(t, "id,price,sold,units\n1,1234.5,2024-01-31,1000\n2,1.125,2024-02-01,7\n")
	saved := mustGuess(t, "\ufeffSales, 2024;;;\r\n;;;\r\nid;Price; SOLD ;Units\r\n1;1.234,5;31.01.2024;1.000\r\n;;;\r\n2;1,125;01.02.2024;7\r\n")
	if clean.YAML() != saved.YAML() {
		t.Errorf("got\n%s\nwant\n%s", saved.YAML(), clean.YAML())
	}
}

func TestWhatIsAmbiguousStaysTextAndIsNamed(t *testing.T) {
	for text, flag := range map[string]string{
		"id;v\n1;1,234\n2;5\n":               "--decimal comma",
		"id,v\n1,01/02/2024\n2,03/04/2024\n": "--dates dmy",
	} {
		g := mustGuess(t, text)
		if warnings := strings.Join(g.Warnings, "\n"); g.Fields[0].Type != "string" ||
			!strings.HasPrefix(warnings, `things.csv:2: warning: column "v"`) || !strings.Contains(warnings, flag) {
			t.Errorf("%q: got %s with the warnings %q", text, g.Fields[0].Type, warnings)
		}
	}
}

func TestLikelyMistakesAreNamed(t *testing.T) {
	for cells, want := range map[string]string{
		"1|2|#DIV/0!|4":             `things.csv:4: warning: column "v" stays text, since "#DIV/0!" is not a plain number`,
		"(1.5)|2|3":                 `things.csv:2: warning: column "v" stays text, since "(1.5)"`,
		often("US|Us"):              `"US" and "Us"`,
		often("US|US."):             `"US" and "US."`,
		often("\u00e9|e\u0301"):     "differ only",
		`2|"2,4"|3`:                 `things.csv:3: warning: column "v" stays text, since "2,4" is ambiguous: pass --decimal comma if it is the number 2.4`,
		"1.1|1.10":                  `things.csv:3: warning: column "v" stays text, since "1.1" and "1.10" would be one number; if they are, pass --decimal point`,
		"1.9|1.10":                  `column "v" has both "1.9" and "1.10"`,
		"192.168.100.101|7":         "pass --decimal comma if it is a number, and no IP address",
		`"101,102"|"104,105,106"`:   `"101,102" is read as the number 101102`,
		"912 345 678":               `"912 345 678" is read as the number 912345678`,
		`2.5|"1,234"|"1,234.5"`:     "",
		"2024-01-31T23:00:00-05:00": "is stored as 2024-02-01T04:00:00Z: if its offset matters",
		"2024-01-31T23:00:00+00:00": "",
		"'+47|+47":                  `"'+47" is read as "+47"`,
		"'+47|'+48|x":               "",
		"1|1.0":                     `"1" and "1.0" become one value`,
		`1000|"1,000"`:              `"1000" and "1,000" become one value`,
		"yes|no|Y":                  `"yes" and "Y" become one value`,
		"1|NA|NULL":                 `"NA" and "NULL" become one value`,
		"2024-01-31|31 Jan 2024":    `"2024-01-31" and "31 Jan 2024" become one value`,
		"31/01/2024|01/31/2024":     "other dates of the file are in the order dmy",
		" a|b":                      "removed the spaces around 1 cell; --no-trim keeps them",
		"1.25|1.5|7|7":              "",
		"10|11|02|WA|12":            "",
		"A+|A-|A+|A-|A+|A-":         "",
		"a|b|3":                     "",
	} {
		text := "id,v\n"
		for i, cell := range strings.Split(cells, "|") {
			text += fmt.Sprint(i, ",", cell, "\n")
		}
		if got := strings.Join(mustGuess(t, text).Warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
	if got := mustGuess(t, "id,n\n1,1\n2,2\nTotal,3\n").Warnings; len(got) != 2 || !strings.Contains(got[0], `"Total"`) || !strings.Contains(got[1], "a line of totals") {
		t.Errorf("a row of totals: %q", got)
	}
}

func TestOneColumnSettlesTheNotationOfAnother(t *testing.T) {
	// The first column to show the notation ends as text, after the rows that are read ahead.
	rowsThenText := func(row, last string) (text string) {
		for i := range 1001 {
			text += fmt.Sprintf(row, i)
		}
		return text + last
	}
	for text, want := range map[string][2]string{
		"id;price;lat\n1;12,50;48.137\n":                                   {`"48.137" is read as the number 48137`, ""},
		"id,a,b\n1,01/31/2024,01/02/2024\n":                                {"is read as 2 January 2024, in the order of another column", ""},
		"id;a;b\n" + rowsThenText("%d;2,5;1,234\n", "-1;x;1\n"):            {`"x" is not a plain number`, "comma"},
		"id,a,b\n" + rowsThenText("%d,01/31/2024,01/02/2024\n", "-1,x,\n"): {"in the order of another column", "mdy"},
	} {
		g := mustGuess(t, text)
		flags := g.Import.Spelling.DecimalMark.String() + g.Import.Spelling.Dates.String()
		if !strings.Contains(strings.Join(g.Warnings, "\n"), want[0]) || flags != want[1] {
			t.Errorf("%.50q: got %q and the flags %q, want %q", text, g.Warnings, flags, want)
		}
	}
}

func TestAHeaderThatCouldBeDataIsNamed(t *testing.T) {
	for text, couldBe := range map[string]bool{
		"AD,Andorra,EU\nAE,Emirates,AS\nAF,Afghanistan,AS": true,
		"AD,468\nAE,83600\n":                 true,
		"AD,NA,x\nAE,83600,y\n":              true,
		"ann,2024-01-31\nbo,2024-02-01\n":    true,
		"code,area\nAD,468\n":                false,
		"id,name\nAD,Andorra\nAE,Emirates\n": false,
	} {
		if warnings := strings.Join(mustGuess(t, text).Warnings, "\n"); strings.Contains(warnings, "although it could be data; if the file has no header, name its columns with --columns") != couldBe {
			t.Errorf("%q: got the warnings %q", text, warnings)
		}
	}
}

func TestJSONTypes(t *testing.T) {
	var sparse []string
	for i := range 30 {
		sparse = append(sparse, fmt.Sprintf(`{"k%d":1}`, i))
	}
	long := `"` + strings.Repeat("x", 5000) + `"`
	for values, want := range map[string]string{
		`"a"|null`:                  "{type: string, max: 20, optional: true}",
		`{"a":1}|{"b":[true]}|null`: "{type: V, optional: true} a: {type: uint2, optional: true} b: {list: bool, max: 20}",
		`[1,null]|null|[]`:          "{list: {type: uint2, optional: true}, max: 20}",
		`[[{"x":"a"}]]`:             "{list: {list: VItemItem, max: 20}, max: 20} x: {type: string, max: 20}",
		`1|"1"`:                     "{type: json, max: 20}",
		`[1,"a"]`:                   "{list: {type: json, max: 20}, max: 20}",
		`18446744073709551616`:      "{type: json, max: 40}",
		`{}`:                        "{type: json, max: 20}",
		`[]`:                        "{type: json, max: 20}",
		`{"$date":1}`:               "{type: json, max: 30}",
		`{"a":1}|{"A":1}`:           "{type: json, max: 20}",
		`["\ud800"]`:                "{type: json, max: 20}",
		strings.Join(sparse, "|"):   "{type: json, max: 20}",
		"[" + long + "]|[" + strings.Repeat(`"a",`, 99) + `"a"]`: "{type: json, max: 20000}",
		"[" + strings.Repeat(long+",", 29) + long + "]":          "{list: {type: string, max: 6250}, max: 38}",
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000):    "{type: json, max: 20000}",
	} {
		text := ""
		for i, value := range strings.Split(values, "|") {
			text += fmt.Sprintf(`{"id":%d,"v":%s}`+"\n", i, value)
		}
		g := mustGuess(t, text)
		got := g.Fields[0].declaration()
		g.eachField(func(f *Field) {
			for _, inner := range f.Fields {
				got += " " + inner.Name + ": " + inner.declaration()
			}
		})
		if load(t, g); got != want {
			t.Errorf("%.60s: got %s, want %s", values, got, want)
		}
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct{ text, key, want string }{
		{"n,ID,Key\n1,2,a\n", "", "map Key string"},
		{"n,id\n1,-2\n", "", "map id int32"},
		{"id\n4000000000\n", "", "set id uint64"},
		{"id,n\n1,1\n01,1\n", "", "map id string"},
		{"city,price,sku\nOslo,1.5,a\nOslo,2.5,b\n", "", "map sku string"},
		{"id,n\n1,6ba7b810-9dad-11d1-80b4-00c04fd430c8\n", "N", "map n uuid"},
		{"id,n\n1,1\n1,2\n", "id", "map id uint32"},
		{`{"id": "7"}`, "", "set id string"},
		{"id,n\n1,1\n1.0,1\n", "", "map id string"},
		{"a,b,n\n1,x,1\n1,y,1\n2,x,1\n", "", "map a,b FRecordKey"},
		{"n,a,b\n1,1,x\n", "b, a", "map b,a FRecordKey"},
		{"a,b,\"a,b\"\n1,2,x\n", "a,b", "map a,b string"},
		{"c,\"a,b\"\n1,2\n", `"a,b",c`, `set "a,b",c FRecordKey`},
		{`{"_id":{"$oid":"64b000000000000000000001"},"name":"Ann"}`, "", "map _id string"},
		{`{"id":{"a":1},"name":"Ann"}`, "", `f:1: column "id": "{\"a\":1}" is no key`},
		{`{"total":2,"items":[{"id":1},{"id":2}]}`, "", `f:1: the file is one object, and its rows seem to be in the array "items": save that array by itself, as jq '.["items"]' does`},
		{`{"tags":[1],"name":"Ann"}`, "", "map name string"},
		{"id,n\na,1\n a ,2\n", "id", `f:3: column "id": the key "a" is also on line 2, with other spaces around it: pass --no-trim`},
		{"id,n\n1,1\n2,2\n1,3\n", "", `f:4: column "id": the key "1" is also on line 2`},
		{"id,n\n1,1\n,2\n", "id", `f:3: column "id": the key is empty`},
		{"a,b\nx,1\nx,1\n", "", "f:1: no column is called key or id"},
		{"a,b\nx,1\n", "c", `no such column as "c"`},
		{"id,a b,A_B\n1,1,1\n", "", `f:1: the header names the column "a b" twice`},
		{"id,n\n", "", "f:1: there are no rows"},
		{"id,n\n1," + strings.Repeat("x", 270_000), "", `f:1: a row can take 270003 bytes, 270003 of them in column "n"`},
	} {
		g, err := guessOf(c.text, "f", c.key)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(g.Kind) + " " + g.Key.Column + " " + g.Key.Type
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%.60q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestKeysAreSampledWhenRoomRunsOut(t *testing.T) {
	const rows, room = 20_000, 500
	var text strings.Builder
	text.WriteString("twice,shuffled,rising\n")
	for i := range rows {
		fmt.Fprintln(&text, fmt.Sprint(i%(rows/2), ",", i*7919%rows, ",", i))
	}
	table, _ := tabular.Open(strings.NewReader(text.String()), "f", tabular.Options{})
	k, _ := newKeys(&study{}, table, "")
	k.room = room
	for row := range table.Rows() {
		if err := k.add(row); err != nil || k.candidates[0].seen.Len() > room {
			t.Fatal(err, k.candidates[0].seen.Len())
		}
	}
	if len(k.candidates) != 3 || !strings.Contains(k.candidates[0].evidence(), "sample") || k.candidates[1].evidence() != ", all different" {
		t.Errorf("%d candidates, the first with%s", len(k.candidates), k.candidates[0].evidence())
	}
}

func TestNamesFromAPattern(t *testing.T) {
	for pattern, want := range map[string]string{
		"user:*": "users", "app:city:*:v2": "app_city_v2", "box/*": "boxes", "leaderboard": "leaderboard", "*": "data",
		"users:*": "compact_users", "user*": "compact_users", "viewed:*": "compact_viewed",
	} {
		if got := TopicOfKeys(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestNamesFromTheFile(t *testing.T) {
	if got := Topic("Logs.jsonl.GZ"); got != "logs" {
		t.Errorf("got %s for a compressed file, want logs", got)
	}
	for file, want := range map[string]string{
		"data/cities.csv":     "cities Cities City",
		"Order Items (2).csv": "order_items_2 OrderItems2 OrderItems2Record",
		"2024.jsonl":          "data_2024 Data2024 Data2024Record",
		"addresses.tsv":       "addresses Addresses Address",
		"s.csv":               "s S SRecord",
	} {
		g, err := guessOf("id,n\n1,1\n", file, "")
		if err != nil || g.Prefix+" "+g.collection+" "+g.record != want {
			t.Errorf("%s: got %+v, %v; want %s", file, g, err, want)
		}
	}
}
