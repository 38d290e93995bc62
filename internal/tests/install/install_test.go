package install

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// A readme is the README, or another page that a newcomer follows.
type readme string

// block returns the first fenced block that holds text.
func (r readme) block(t *testing.T, text string) string {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(r), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("the README has no block with %q", text)
	return ""
}

// follow runs a line that the README must give.
func (r readme) follow(s shell, line string) {
	s.t.Helper()
	if !strings.Contains(string(r), line) {
		s.t.Fatalf("the README does not say %q", line)
	}
	words := strings.Fields(line)
	s.run(words[0], words[1:]...)
}

// program is what a reader puts around the README's first lines of Go.
const program = `package main

import (
	"context"
	"fmt"
	"os"

	"github.com/redis/go-redis/v9"

	"example.com/app/geo"
)

func main() {
	ctx, rdb := context.Background(), redis.NewClient(&redis.Options{Addr: os.Args[1]})
	README
	fmt.Println(city.Name, city.Country, err)
}
`

func TestANewModuleFollowsTheREADME(t *testing.T) {
	proxy := dependencies(t)
	archive := pack(t)
	manual := readme(read(t, gotest.Root(t), "README.md"))
	dir := filepath.Join(t.TempDir(), "app")
	cache := t.TempDir()
	newModule := func(t *testing.T, env []string) shell {
		for _, old := range []string{dir, filepath.Join(cache, release.Path+"@"+release.Version), filepath.Join(cache, "cache", "download", release.Path)} {
			must(t, os.RemoveAll(old))
		}
		// The release has ordinary flags, to share the packages that go tool compiles: that command ignores -gcflags.
		flags := "-modcacherw -buildvcs=false -vet=off " + os.Getenv("GOFLAGS") + " " + gotest.QuickFlags(gotest.Path)
		app := shell{t, dir, append(env, "GOMODCACHE="+cache, "GOFLAGS="+flags, "GOSUMDB=off", "GONOPROXY=", "GOWORK=off", "GOTOOLCHAIN=local", gotest.LessGC)}
		app.write("geo/geo.yaml", manual.block(t, "collections:"))
		app.write("geo/geo.go", manual.block(t, "//go:generate"))
		app.run("go", "mod", "init", gotest.Path)
		return app
	}
	for name, serve := range map[string]func(*testing.T, string, string) []string{"zip": serveZip, "git": serveGit} {
		t.Run(name, func(t *testing.T) {
			slow.Test(t)
			app := newModule(t, serve(t, archive, proxy))
			installAndRun(app, manual)
			if name == "zip" {
				followTutorial(app)
			}
		})
	}
	t.Run("clone", func(t *testing.T) {
		app := newModule(t, []string{"GOPROXY=" + proxy, "GOPRIVATE=none"})
		unpack(t, archive, filepath.Join(filepath.Dir(dir), "shardgen"))
		for line := range strings.Lines(strings.ReplaceAll(manual.block(t, "go mod edit"), "\\\n", "")) {
			words := strings.Fields(line)
			app.run(words[0], words[1:]...)
		}
		if got := app.run("go", "list", "-deps", "tool"); !strings.HasSuffix(got, release.Path+"/cmd/shardgen\n") {
			t.Errorf("the tool's packages are:\n%s", got)
		}
	})
}

// installAndRun gets the tool, generates a package, and runs that package's tests and a program that uses it.
func installAndRun(app shell, manual readme) {
	t := app.t
	libraries := compiledLibraries(t)
	manual.follow(app, "go get -tool "+release.Path+"/cmd/shardgen")
	manual.follow(app.compiling(libraries), "go generate ./...")
	manual.follow(app, "go mod tidy")
	app.write("main.go", strings.Replace(program, "README", manual.block(t, "geo.OpenCities("), 1))

	app = app.compiling(libraries)
	manual.follow(app, "go tool shardgen check geo/geo.yaml")
	if got := app.run("go", "tool", "shardgen", "version"); got != "shardgen "+release.Version+"\n" {
		t.Errorf("the tool is %q", got)
	}
	if out := app.run("go", "test", "-count=1", "./geo"); !strings.HasPrefix(out, "ok") || strings.Contains(out, "no tests") {
		t.Errorf("want the generated tests to pass:\n%s", out)
	}
	app.run("go", "build", "-o", "app")
	binary := filepath.Join(app.dir, "app")
	checkLinked(t, binary)
	if got := app.run(binary, redistest.StartAddr(t)); got != "Oslo NO <nil>\n" {
		t.Errorf("the program printed %q", got)
	}
}

// checkLinked keeps the libraries of the generator, of tests and of telemetry out of an application.
func checkLinked(t *testing.T, binary string) {
	info, err := buildinfo.ReadFile(binary)
	must(t, err)
	var linked []string
	for _, dependency := range info.Deps {
		linked = append(linked, dependency.Path)
	}
	unwanted := regexp.MustCompile(`jennifer|yaml|cobra|pflag|miniredis|opentelemetry|prometheus`)
	if !slices.Contains(linked, release.Path) || slices.ContainsFunc(linked, unwanted.MatchString) {
		t.Errorf("the application links %s", linked)
	}
}
