package install

import (
	"debug/buildinfo"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gotest"
	"github.com/shardgen/shardgen/internal/redistest"
)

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
	proxy, archive := dependencies(t), pack(t)
	manual := readme(read(t, gotest.Root(t), "README.md"))
	for name, serve := range map[string]func(*testing.T, string, string) []string{"zip": serveZip, "git": serveGit} {
		t.Run(name, func(t *testing.T) {
			app := shell{t, t.TempDir(), append(serve(t, archive, proxy),
				"GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath -buildvcs=false", "GOSUMDB=off", "GONOPROXY=",
				"GOWORK=off", "GOTOOLCHAIN=local")}
			app.run("go", "mod", "init", "example.com/app")
			manual.follow(app, "go get -tool "+release.Path+"/cmd/shardgen")
			app.write("geo/geo.yaml", manual.block(t, "collections:"))
			app.write("geo/geo.go", "package geo\n\n//go:generate go tool shardgen generate geo.yaml\n")
			manual.follow(app, "go generate ./...")
			manual.follow(app, "go mod tidy")
			manual.follow(app, "go tool shardgen check geo/geo.yaml")
			if got := app.run("go", "tool", "shardgen", "version"); got != "shardgen "+release.Version+"\n" {
				t.Errorf("the tool is %q", got)
			}

			app.run("go", "tool", "shardgen", "init", "store/store.yaml")
			manual.follow(app, "go generate ./...")
			if out := app.run("go", "test", "./..."); strings.Count(out, "ok  \t") != 2 {
				t.Errorf("want the tests of two packages to pass:\n%s", out)
			}

			app.write("main.go", strings.Replace(program, "README", manual.block(t, "geo.OpenCities("), 1))
			app.run("go", "build", "-o", "app")
			binary := filepath.Join(app.dir, "app")
			checkLinked(t, binary)
			if got := app.run(binary, redistest.Start(t).Addr); got != "Oslo NO <nil>\n" {
				t.Errorf("the program printed %q", got)
			}
		})
	}
}

// checkLinked keeps the generator's and the tests' libraries out of an application.
func checkLinked(t *testing.T, binary string) {
	info, err := buildinfo.ReadFile(binary)
	must(t, err)
	var linked []string
	for _, dependency := range info.Deps {
		linked = append(linked, dependency.Path)
	}
	unwanted := regexp.MustCompile(`jennifer|yaml|cobra|miniredis`)
	if !slices.Contains(linked, release.Path) || slices.ContainsFunc(linked, unwanted.MatchString) {
		t.Errorf("the application links %s", linked)
	}
}
