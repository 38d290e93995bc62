package schema

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

const compared = `package: geo
keys:
  CityID: uint32
enums:
  Country: {bits: 8, values: [DE, NO, US]}
  State: {bits: 8, by: Country, values: {US: [NY, WA]}}
records:
  City:
    fields: {country: Country, state: State, people: uint25, area: uint25}
  User:
    fields: {age: uint7, bio: {type: string, max: 50}}
collections:
  Cities: {kind: map, version: 1, key: CityID, value: City, capacity: 1000}
  Seen: {kind: set, version: 1, key: uint64, capacity: 2000, partition: {site: string, day: day}, retention: 35d}
  Users: {kind: object, version: 1, key: string, value: User}
  Tries: {kind: map, version: 1, key: string, value: uint8, capacity: 3000, ttl: 15m}
  Levels: {kind: array, version: 1, key: uint16, value: uint4, capacity: 4000}
`

// An edit is pairs of a text and its replacement.
type edit []string

func (e edit) of(t *testing.T, text string) string {
	for i := 0; i < len(e); i += 2 {
		if !strings.Contains(text, e[i]) {
			t.Fatalf("no %q to replace", e[i])
		}
		text = strings.ReplaceAll(text, e[i], e[i+1])
	}
	return text
}

var (
	pairs = edit{
		"enums:", "  Pair: {fields: {from: uint32, to: uint32}}\nenums:",
		"  Users:", "  Roads: {kind: set, version: 1, key: Pair, capacity: 10}\n  Users:",
	}
	citiesV2 = edit{"version: 1, key: CityID", "version: 2, key: CityID"}
	widened  = append(edit{"people: uint25", "people: uint26"}, citiesV2...)
)

const (
	citiesPin = "breaks_callers the pin of Cities: was CitiesV1, now CitiesV2; review the change, then pass CitiesV2 to OpenCities"
	seenPin   = "breaks_callers the pin of Seen: was SeenV1, now SeenV2"
)

type comparisonCase struct {
	before  edit // generated first, and part of the old state
	later   edit // likewise, generated second
	change  edit
	restart bool     // the lock is deleted before the change
	schemas bool     // the old schema is given, and not only its lock
	want    []string // how each line starts, after its effect
}

var comparisons = map[string]comparisonCase{
	"nothing": {schemas: true},
	"reordered": {
		change: edit{"[DE, NO, US]", "[US, DE, NO]", "people: uint25, area: uint25", "area: uint25, people: uint25"}, schemas: true,
	},
	"additions": {
		change: edit{"[DE,", "[AT, DE,", "NY,", "CA, NY,", "{age:", "{nick: bool, age:", "  Seen:", "  More: {kind: hll, version: 1, key: uuid}\n  Seen:"},
		want: []string{
			`safe label "AT" of Country: was absent, now declared`, `safe label "CA" of State under "US"`, "safe field User.Nick", "safe collection More",
		},
	},

	"package": {change: edit{"package: geo", "package: atlas"}, want: []string{"breaks_callers the package: was geo, now atlas"}},
	"renames": {
		change: edit{
			"NO,", "{label: NOR, was: NO},", "people: uint25", "souls: {type: uint25, was: people}",
			"  Users: {", "  People: {was: Users, ", "  User:\n", "  Person:\n    was: User\n", "value: User", "value: Person",
		},
		want: []string{
			`breaks_callers label "NO" of Country: was named "NO", now named "NOR"`, "breaks_callers record User: was named User, now named Person",
			"breaks_callers field City.People: was named People, now named Souls", "breaks_callers collection Users: was named Users, now named People",
			"breaks_callers the value type of People: was User, now Person",
		},
	},
	"a rename that Go does not see": {change: edit{"people: uint25", "People: {type: uint25, was: people}"}},
	"a parent label renamed": {
		change: edit{"NO, US]", "NO, {label: USA, was: US}]", "{US: [", "{USA: ["}, want: []string{`breaks_callers label "US" of Country`},
	},
	"a label removed": {change: edit{"NY, WA", "WA"}, want: []string{`breaks_callers label "NY" of State under "US": was declared, now gone`}},
	"a part renamed": {
		change: edit{"site: string", "host: {type: string, was: site}"},
		want:   []string{"breaks_callers the parts of Seen.In and SeenKey: was {Site: string, Day: day}, now {Host: string, Day: day}"},
	},

	"widened": {
		change: widened,
		want:   []string{citiesPin, `needs_move the layout of Cities: was v1, now v2 (field "people" was uint25 and is now uint26); deploy`},
	},
	"narrowed": {
		change: append(edit{"people: uint25", "people: uint9"}, citiesV2...),
		want: []string{
			"breaks_callers the type of City.People: was uint32, now uint16", citiesPin,
			`needs_move the layout of Cities: was v1, now v2 (field "people" was uint25 and is now uint9); write CitiesConverter.V1ToV2`,
		},
	},
	"a field dropped": {
		change: append(edit{", area: uint25", ""}, citiesV2...),
		want: []string{
			"breaks_callers field City.Area: was declared, now gone", citiesPin,
			`breaks_data field "area" of Cities: was stored, now discarded by v2`, "needs_move the layout of Cities",
		},
	},
	"ttl removed": {
		change: edit{"version: 1, key: string, value: uint8", "version: 2, key: string, value: uint8", ", ttl: 15m", ""},
		want: []string{
			"breaks_callers the pin of Tries", "breaks_callers the method Tries.SetFor",
			"breaks_callers the methods GetAndTouch and TTL of Tries", "needs_move the layout of Tries",
		},
	},

	"a kind that does not migrate": {
		change: edit{"set, version: 1", "set, version: 2"},
		want:   []string{seenPin, "breaks_data the layout of Seen: was v1, now v2; the kind set does not migrate: set a new `prefix`"},
	},
	"another kind": {
		change: edit{"set, version: 1", "unique, version: 2"},
		want:   []string{seenPin, "breaks_callers the methods of Seen: was those of the kind set, now those of the kind unique", "breaks_data the layout of Seen"},
	},
	"another key": {
		change: append(edit{"CityID: uint32", "CityID: uint64"}, citiesV2...),
		want: []string{
			citiesPin, "breaks_callers the key type of Cities: was uint32, now uint64",
			"breaks_data the layout of Cities: was v1, now v2 (the key was uint32 and is now uint64); data does not migrate to another key type",
		},
	},
	"a key's part renamed": {
		before: pairs, change: edit{"to: uint32", "till: {type: uint32, was: to}"},
		want: []string{"breaks_callers the key type of Roads: was {From: uint32, To: uint32}, now {From: uint32, Till: uint32}"},
	},
	"a key's part of a named type": {
		before: pairs, change: edit{"to: uint32", "to: CityID"}, schemas: true,
		want: []string{"breaks_callers the type of key Pair: was {From: uint32, To: uint32}, now {From: uint32, To: CityID}"},
	},
	"a key's parts swapped in a new lock": {
		before: pairs, change: edit{"from: uint32, to: uint32", "to: uint32, from: uint32"}, restart: true,
		want: []string{
			"breaks_callers the key type of Roads",
			"breaks_data the key in layout v1 of Roads: was {from: uint32, to: uint32}, now {to: uint32, from: uint32}",
		},
	},
	"another prefix": {
		change: edit{"set, version: 1", "set, prefix: s2, version: 2"},
		want:   []string{seenPin, `breaks_data the prefix of Seen: was "seen", now "s2"`},
	},
	"a collection renamed without was": {
		change: edit{"  Seen:", "  Met:"},
		want: []string{
			"breaks_callers collection Seen: was declared, now gone", "safe collection Met",
			`breaks_data the data under "seen": was read by Seen, now read by no collection`,
		},
	},
	"a collection removed earlier": {before: edit{"  Seen:", "  Met:"}},
	"a property removed": {
		change: edit{"age: uint7, ", ""},
		want:   []string{"breaks_callers field User.Age", `breaks_data property "age" in layout v1 of Users: was readable, now gone`},
	},
	"a layout retired": {
		before: widened, change: edit{"version: 2,", "version: 2, oldest_version: 2,"},
		want: []string{"breaks_data layout v1 of Cities: was readable, now retired"},
	},

	"restarted alike": {restart: true},
	"restarted after a rename": {
		before:  edit{"  Country: {", "  Nation: {was: Country, ", ": Country, state", ": Nation, state", "by: Country", "by: Nation"},
		restart: true,
	},
	"restarted with other codes": {
		restart: true, change: edit{"[DE, NO,", "[NO, DE,", "NY, WA", "WA, NY"},
		want: []string{
			`breaks_data code 1 of Country: was "DE", now "NO" (2 codes differ in all); the lock was edited`,
			`breaks_data code 1 of State under "US": was "NY", now "WA"`,
		},
	},
	"restarted without a retired code": {
		before: edit{"NY, WA", "NY"}, restart: true,
		want: []string{`breaks_data code 2 of State under "US": was "WA", now free for another label`},
	},
	"restarted with fields of one type swapped": {
		restart: true, change: edit{"people: uint25, area: uint25", "area: uint25, people: uint25"},
		want: []string{
			`breaks_data field 3, at bit 16, in layout v1 of Cities: was "people", now "area"`,
			`breaks_data field 4, at bit 41, in layout v1 of Cities: was "area", now "people"`,
		},
	},
	"restarted with a wider field": {
		restart: true, change: edit{"people: uint25", "people: uint26"},
		want: []string{"breaks_callers the pin CitiesV1: was v1 with fingerprint", "breaks_data layout v1 of Cities: was fingerprint"},
	},
	"restarted with a wider property": {
		restart: true, change: edit{"age: uint7", "age: uint8"},
		want: []string{`breaks_data property "age" in layout v1 of Users: was uint7, now uint8`},
	},
	"restarted with a removed property's id": {
		before: edit{", bio: {type: string, max: 50}", ""}, restart: true, change: edit{"age: uint7", "age: uint7, admin: bool"},
		want: []string{"safe field User.Admin", `breaks_data field 2 in layout v1 of Users: was a removed property, now "admin"`},
	},
	"restarted with another part": {
		restart: true, change: edit{"site:", "host:"},
		want: []string{"breaks_callers the parts of Seen.In", "breaks_data the partition in layout v1 of Seen"},
	},
	"restarted at a lower version": {
		before: widened, restart: true, change: edit{"version: 2", "version: 1", "uint26", "uint25"},
		want: []string{"breaks_callers the pin of Cities: was CitiesV2, now CitiesV1", "breaks_data layout v2 of Cities: was readable, now not in the lock"},
	},

	"capacity, by the lock alone": {change: edit{"capacity: 1000", "capacity: 9000"}},
	"capacities": {
		schemas: true, change: edit{"capacity: 1000", "capacity: 9000, shard_size: 64", "capacity: 4000", "capacity: 400"},
		want: []string{
			"needs_move the shard_size of Cities: was the default, now 64", "needs_move the capacity of Cities: was 1000, now 9000",
			"breaks_data the capacity of Levels: was 4000, now 400",
		},
	},
	"lifetimes": {
		schemas: true, change: edit{"35d", "7d", "15m", "1d"},
		want: []string{"breaks_data the retention of Seen: was 35d, now 7d", "safe the ttl of Tries: was 15m, now 1d"},
	},
	"a key renamed": {
		schemas: true, change: edit{"CityID", "TownID"},
		want: []string{"breaks_callers key CityID: was declared, now gone", "breaks_callers the key type of Cities: was CityID, now TownID"},
	},
	"constants": {
		schemas: true, change: edit{"[DE,", "[{label: DE, name: Germany},", "by: Country,", "by: Country, constants: false,"},
		want: []string{
			`breaks_callers the constant for "DE" of Country: was CountryDE, now CountryGermany`,
			`breaks_callers the constant for "NY" of State: was StateUSNY, now gone (2 constants differ in all)`,
		},
	},
}

func TestCompare(t *testing.T) {
	all := maps.Clone(comparisons)
	maps.Copy(all, documentComparisons)
	maps.Copy(all, cacheComparisons)
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			dir := newFolder(t)
			generate := func(text string) *model.Schema {
				s, problems := dir.load(t, text)
				if s == nil {
					t.Fatal(problems)
				}
				dir.write(t, s.LockName, string(s.Lock))
				return s
			}
			generate(compared)
			text := c.before.of(t, compared)
			generate(text)
			text = c.later.of(t, text)
			old := generate(text)
			if c.restart {
				dir = newFolder(t)
			}
			next, base := generate(c.change.of(t, text)), old
			if !c.schemas {
				base = &model.Schema{LockName: "old.lock.yaml", Lock: old.Lock}
			}
			changes, err := Compare(base, next)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			breaksData := false
			for i, change := range changes {
				line := string(change.Effect) + " " + change.String()
				if i < len(c.want) && strings.HasPrefix(line, c.want[i]) {
					line = c.want[i]
				}
				if change.Effect != model.Safe && change.Remedy == "" {
					t.Errorf("no way out of: %s", change)
				}
				got, breaksData = append(got, line), breaksData || change.Effect == model.BreaksData
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
			if err := refusal(old, next); err != nil && !breaksData {
				t.Errorf("no data is said to break, but Open would say: %v", err)
			}
		})
	}
}

// refusal is what the runtime says of next's layouts, in a store that has old's at the same version.
func refusal(old, next *model.Schema) (all error) {
	for _, p := range sameName(old.Collections, next.Collections, func(c *model.Collection) string { return c.Spec.Prefix }) {
		if was, is := p.old.Spec.Layout, p.next.Spec.Layout; was.Version == is.Version {
			_, _, err := layout.Merge(was, is)
			all = errors.Join(all, err)
		}
	}
	return all
}
