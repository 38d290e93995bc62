package golden

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

func TestGuard1GenerateRefusesAChangedWidthUntilVersionRises(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.Write("people/doc.go", "package people\n\n//go:generate go tool shardgen generate people.yaml\n")
	a.edit(schemaFile, "uint12", "uint16")
	before := contents(t, a.File("people"))
	wantMatch(t, a.refuses("generate", "./people"), `(?m)^people.yaml:\d+:\d+: .*logins.*uint12.*uint16.*version`)
	wantSame(t, "the folder", before, contents(t, a.File("people")))

	a.edit(schemaFile, "version: 1", "version: 2")
	a.MustGo("generate", "./people")
	wantMatch(t, a.Read("people/people_gen.go"), `PeopleLayoutVersion += 2`)
}

func TestGuard2CompilerRefusesASupersededPin(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.edit(schemaFile, "uint12", "uint16")
	a.edit(schemaFile, "version: 1", "version: 2")
	a.generate()
	wantMatch(t, a.refuses("build", "."),
		`main.go:\d+:\d+: cannot use people.PeopleV1 .*"People is now layout v2: review the change, then pin PeopleV2".* struct{PeopleV2x%s struct{}}`,
		a.fingerprint())

	a.edit("main.go", "PeopleV1", "PeopleV2")
	a.compiles()
}

// A pin in a package that two services share catches a change that kept its version.
func TestGuard2CompilerRefusesASharedPinThatDrifted(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	a := newApp(t)
	old := a.fingerprint()
	a.Write("pin.go", "package main\n\nvar agreed struct{ PeopleV1x"+old+" struct{} }\n")
	a.edit("main.go", "people.PeopleV1", "agreed")
	a.compiles()

	a.loseLock()
	a.edit(schemaFile, "uint12", "uint16")
	a.generate()
	wantMatch(t, a.refuses("build", "."), `cannot use agreed .*struct{PeopleV1x%s struct{}}.* as struct{PeopleV1x%s struct{}}`, old, a.fingerprint())
}

func TestGuard3CompilerRefusesARuntimeThatDroppedTheCode(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	// A later runtime is this one with the constant renamed, and something else that the code uses gone.
	files, err := filepath.Glob(filepath.Join(gotest.Root(t), "runtime", "shard", "*.go"))
	must(t, err)
	files = append(files, filepath.Join(gotest.Root(t), "runtime", "shardimpl", "doc.go"))
	later := strings.NewReplacer("SupportsGeneratedCodeV2", "SupportsGeneratedCodeV3", "func OpenMap[", "func OpenMap2[")
	overlay := make(map[string]string)
	for _, path := range files {
		source, err := os.ReadFile(path)
		must(t, err)
		name := "_later/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		a.Write(name, later.Replace(string(source)))
		overlay[path] = a.File(name)
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": overlay})
	must(t, err)
	a.Write("overlay.json", string(text))

	wantMatch(t, a.refuses("build", "-overlay=overlay.json", "./people"),
		`\A# example.com/app/people\n.*people_gen.go:\d+:\d+: undefined: shardimpl.SupportsGeneratedCodeV2\n(?s:.*)undefined: shard.OpenMap`)
}

func TestGuard4OpenRefusesAnotherLayout(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	addr := redistest.StartAddr(t)
	a := newApp(t)
	first := a.deploy(addr)
	stored := a.fingerprint()
	wantSame(t, "set", "NO logins=0", first("set 1 NO"))

	// With the lock lost, the first two guards have nothing to go by.
	a.loseLock()
	a.edit(schemaFile, "uint12", "uint16")
	a.generate()
	got := a.deploy(addr)("set 1 US")
	for _, part := range []string{`^mismatch=true: `, `(?i)people`, stored, a.fingerprint()} {
		wantMatch(t, got, "%s", part)
	}

	// A label table that was renumbered has the same fingerprint.
	a.loseLock()
	a.Write(schemaFile, strings.Replace(peopleSchema, "[DE,", "[AT, DE,", 1))
	a.generate()
	wantSame(t, "the fingerprint", stored, a.fingerprint())
	wantMatch(t, a.deploy(addr)("get 1"), `^mismatch=true: .*Country.*(DE.*AT|AT.*DE)`)

	wantSame(t, "the stored entry", "NO logins=0", first("get 1"))
}

func TestLabelsMayBeInsertedWhileOlderProgramsRun(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	addr := redistest.StartAddr(t)
	a := newApp(t)
	older := a.deploy(addr)
	labels := map[string]string{"1": "DE", "2": "NO", "3": "US"}
	for key, label := range labels {
		older("set " + key + " " + label)
	}

	a.edit(schemaFile, "[DE, NO, US]", "[AT, DE, FR, NO, US, ZA]")
	a.generate()
	newer := a.deploy(addr)
	for key, label := range labels {
		wantSame(t, "old data in the newer program", label+" logins=0", newer("get "+key))
	}

	wantSame(t, "a new label", "FR logins=0", newer("set 4 FR"))
	wantSame(t, "the older program's Update", "code 5 logins=1", older("login 4"))
	wantSame(t, "the entry afterwards", "FR logins=1", newer("get 4"))
}
