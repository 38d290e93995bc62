package golden

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// builds are two states of one schema and its lock, and their programs. The newer is [app.extended].
type builds struct {
	olderApp, newerApp       app
	olderBinary, newerBinary string
}

// A deployment is a server with a running process of each build.
type deployment struct {
	addr         string
	older, newer service
}

func (b builds) deploy(t *testing.T) deployment {
	t.Helper()
	addr := redistest.StartAddr(t)
	return deployment{addr: addr, older: startService(t, b.olderBinary, addr), newer: startService(t, b.newerBinary, addr)}
}

// on returns the service for the lines that concern one collection.
func (s service) on(collection string) service {
	return service{s.t, func(line string) string { return s.ask(collection + " " + line) }}
}

func (s service) wantLike(line, pattern string) {
	s.t.Helper()
	wantMatch(s.t, s.ask(line), "%s", pattern)
}

// A personMap is one of the collections of Person, as the program and the command line name it.
type personMap struct {
	name, prefix string
	flags        []string
}

var personMaps = []personMap{
	{name: "People", prefix: "people"},
	{name: "HashedPeople", prefix: "hashed_people"},
	{name: "CodedPeople", prefix: "coded_people"},
	{name: "SitePeople", prefix: "site_people", flags: []string{"--partition", "site=shop"}},
}

// eachPersonMap gives each subtest a deployment of its own, whose services work on that collection.
func (b builds) eachPersonMap(t *testing.T, test func(*testing.T, deployment, personMap)) {
	for _, m := range personMaps {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			d := b.deploy(t)
			d.older = d.older.on(m.name)
			d.newer = d.newer.on(m.name)
			test(t, d, m)
		})
	}
}

// TestExtensibleRecords has subtests, since they share the builds.
func TestExtensibleRecords(t *testing.T) {
	t.Parallel()
	b := builds{olderApp: newExtensibleApp(t)}
	b.newerApp = b.olderApp.extended(t)
	wantSame(t, "the pins of the maps", b.olderApp.mapPins(), b.newerApp.mapPins())
	b.olderBinary = b.olderApp.build()
	b.newerBinary = b.newerApp.build()

	t.Run("added fields outlast the older build", func(t *testing.T) { b.eachPersonMap(t, b.testAddedFields) })
	t.Run("a raised max", func(t *testing.T) { b.eachPersonMap(t, testRaisedMax) })
	t.Run("the command line", func(t *testing.T) { b.eachPersonMap(t, testCommandLine) })
	t.Run("only fixed-width fields", b.testFixedWidth)
	t.Run("a max past the limit of hashes", b.testLimitOfHashes)
	t.Run("the cost", b.testCost)
	t.Run("an object's property of a later type", b.testLaterType)
	t.Run("a rival field", b.testRivalField)
	t.Run("version 2", b.testVersion2)
}

func (a app) mapPins() []string {
	a.t.Helper()
	pins := regexp.MustCompile(`(?m)^var \w*(People|Gauges|Essays)V1 struct\{.*\}$`).FindAllString(a.Read("people/people_gen.go"), -1)
	wantSame(a.t, "the number of pins", 7, len(pins))
	return pins
}

// asOlder and asNewer print a person who has no city.
func asOlder(logins int, name, tags string) string {
	return fmt.Sprintf("{Country: City: Logins:%d Name:%s Tags:[%s]}", logins, name, tags)
}

func asNewer(logins int, name, tags, motto string, stars int) string {
	return fmt.Sprintf("{Country: City: Logins:%d Name:%s Tags:[%s] Motto:%s Stars:%d}", logins, name, tags, motto, stars)
}

func (b builds) testAddedFields(t *testing.T, d deployment, m personMap) {
	const people = 40
	d.older.want(`set 100 {"Logins":1,"Name":"Bo"}`, "done")
	d.newer.want("get 100", asNewer(1, "Bo", "", "", 0))
	d.newer.want(`update 100 {"Stars":7}`, asNewer(1, "Bo", "", "", 7))

	// The mottoes are of many lengths, so that the added fields take one hash field or several.
	motto := func(key int) string { return fmt.Sprintf("%0*dhello", 4*key, key) }
	for key := range people {
		d.newer.want(fmt.Sprintf(`set %d {"Name":"Ann","Tags":["a"],"Motto":%q,"Stars":%d}`, key, motto(key), key%8), "done")
		d.older.want(fmt.Sprint("get ", key), asOlder(0, "Ann", "a"))
	}
	for round, storage := range []string{"buckets", "hashes", "buckets"} {
		logins := round + 1
		for key := range people {
			d.older.want(fmt.Sprintf(`update %d {"Logins":%d,"Tags":["b","c"]}`, key, logins), asOlder(logins, "Ann", "b c"))
		}
		d.older.want(fmt.Sprint("reshard ", 10_000*logins, " ", storage), "v1 on "+storage)
		for key := range people {
			d.newer.want(fmt.Sprint("get ", key), asNewer(logins, "Ann", "b c", motto(key), key%8))
		}
	}

	// A rollback starts the older build anew, and a later deploy the newer one.
	rolledBack := startService(t, b.olderBinary, d.addr).on(m.name)
	rolledBack.want(`update 1 {"Name":"Cy"}`, asOlder(3, "Cy", "b c"))
	rolledBack.want(`set 2 {"Name":"Di"}`, "done")
	redeployed := startService(t, b.newerBinary, d.addr).on(m.name)
	redeployed.want("get 1", asNewer(3, "Cy", "b c", motto(1), 1))
	redeployed.want("get 2", asNewer(0, "Di", "", "", 0))
	redeployed.want("get 3", asNewer(3, "Ann", "b c", motto(3), 3))
	redeployed.want("get 100", asNewer(1, "Bo", "", "", 7))
}

func testRaisedMax(_ *testing.T, d deployment, _ personMap) {
	for key, c := range []struct{ stored, name, tags, stillTooLong string }{
		{`"Name":"Annabelle"`, "Annabelle", "", `{"Name":"Annabel"}`},
		{`"Tags":["a","b","c","d"]`, "", "a b c d", `{"Tags":["a","b","c"]}`},
		{`"Tags":["a","sixsix"]`, "", "a sixsix", `{"Tags":["a","four"]}`},
	} {
		get, update := fmt.Sprint("get ", key), fmt.Sprint("update ", key, " ")
		d.older.wantLike(fmt.Sprintf("set %d {%s}", key, c.stored), "^ErrOutOfRange")
		d.newer.want(fmt.Sprintf(`set %d {%s,"Motto":"hello"}`, key, c.stored), "done")
		d.older.want(get, asOlder(0, c.name, c.tags))
		d.older.want(update+`{"Logins":9}`, asOlder(9, c.name, c.tags))
		d.older.wantLike(update+c.stillTooLong, "^ErrOutOfRange")
		d.older.wantLike(update+`{"Name":"Berenice","Tags":["x","y","z"]}`, "^ErrOutOfRange")
		d.newer.want(get, asNewer(9, c.name, c.tags, "hello", 0))
		d.older.want(update+`{"Name":"Ann","Tags":["a"]}`, asOlder(9, "Ann", "a"))
		d.newer.want(get, asNewer(9, "Ann", "a", "hello", 0))
	}

	// The older build changes a child enum, and leaves its parent alone.
	d.newer.want(`set 9 {"Name":"Annabelle","Country":"DE","City":"DE/Bonn"}`, "done")
	d.older.wantLike(`update 9 {"City":"DE/Kiel"}`, "^{Country:DE City:(DE/)?Kiel Logins:0 Name:Annabelle ")
	d.older.wantLike(`update 9 {"City":"US/Reno"}`, "^ErrOutOfRange")
}

func testCommandLine(t *testing.T, d deployment, m personMap) {
	d.older.want(`set 1 {}`, "done")
	d.newer.want(`set 1 {"Name":"Annabelle","Motto":"hello","Stars":5}`, "done")
	d.older.want("reshard 5000 buckets", "v1 on buckets") // This writes the manifest.
	for _, args := range [][]string{{"get", m.prefix, "1"}, {"export", m.prefix}} {
		status, out := shardgen(append(append(args, "--json", "--url", "redis://"+d.addr), m.flags...)...)
		wantSame(t, "the exit status", 0, status)
		wantMatch(t, out, `(?s)"name": ?"Annabelle".*"motto": ?"hello",\s*"stars": ?5`)
	}
}

func (b builds) testFixedWidth(t *testing.T) {
	d := b.deploy(t)
	older, newer := d.older.on("Gauges"), d.newer.on("Gauges")
	older.want(`set 1 {"Level":1}`, "done")
	newer.want(`set 2 {"Peak":4095}`, "done")
	older.want("get 2", "{Level:0}")
	for level, storage := range []string{"buckets", "hashes", "buckets"} {
		older.want(fmt.Sprintf(`update 2 {"Level":%d}`, level+1), fmt.Sprintf("{Level:%d}", level+1))
		older.want(fmt.Sprint("reshard ", 10_000*(level+1), " ", storage), "v1 on "+storage)
		newer.want("get 1", "{Level:1 Peak:0}")
		newer.want("get 2", fmt.Sprintf("{Level:%d Peak:4095}", level+1))
	}
	older.want(`set 2 {"Level":9}`, "done")
	newer.want("get 2", "{Level:9 Peak:0}")
}
