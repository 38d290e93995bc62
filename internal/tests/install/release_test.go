package install

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

var release = module.Version{Path: "github.com/shardgen/shardgen", Version: "v0.1.0"}

// A shell runs commands in a folder, with variables on top of the test's own.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// run returns both streams of a command that must succeed.
func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (s shell) write(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(s.t, os.WriteFile(path, []byte(content), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// pack zips the checkout by the go command's rules, which refuse some file names and large modules.
func pack(t *testing.T) string {
	var archive bytes.Buffer
	must(t, zip.CreateFromDir(&archive, release, gotest.Root(t)))
	return archive.String()
}

func unpack(t *testing.T, archive, dir string) {
	temp := shell{t: t, dir: t.TempDir()}
	temp.write("release.zip", archive)
	must(t, zip.Unzip(dir, release, filepath.Join(temp.dir, "release.zip")))
}

// compiledLibraries returns the lines of a go.work that finds each library where this checkout does.
func compiledLibraries(t *testing.T) string {
	// A replacement needs a go.mod, which the oldest modules lack. They have no Go version either.
	const line = `{{with .Module}}{{if and (not .Main) .GoVersion}}replace {{.Path}} {{.Version}} => {{printf "%q" .Dir}}{{end}}{{end}}`
	checkout := shell{t: t, dir: gotest.Root(t)}
	lines := slices.Sorted(strings.Lines(checkout.run("go", "list", "-deps", "-f", line, "./cmd/...", "./runtime/...")))
	return strings.Join(slices.Compact(lines), "")
}

// compiling returns a shell that builds with those libraries. First it makes sure that the module's own
// go.mod and go.sum would have been enough.
func (s shell) compiling(libraries string) shell {
	s.t.Helper()
	s.run("go", "list", "-deps", "-test", "./...")
	s.run("go", "list", "-deps", "tool")
	work := shell{t: s.t, dir: s.t.TempDir()}
	version := s.run("go", "list", "-m", "-f", "{{.GoVersion}}")
	work.write("go.work", fmt.Sprintf("go %suse %q\n%s", version, s.dir, libraries))
	s.env = append(slices.Clone(s.env), "GOWORK="+filepath.Join(work.dir, "go.work"))
	return s
}

// dependencies returns the user's module cache as a proxy. A cache that has only built this module
// lacks the dependencies' own test dependencies, which go mod tidy reads, so it is first completed in
// the user's ordinary way. That fetches nothing when they are there.
func dependencies(t *testing.T) string {
	m := gotest.New(t)
	m.Write("app.go", `package app; import _ "`+release.Path+`/runtime/shardtest"`)
	m.MustGo("mod", "tidy")
	return fileURL(filepath.Join(strings.TrimSpace(m.MustGo("env", "GOMODCACHE")), "cache", "download"))
}

// serveZip returns the variables under which the go command finds the release on a proxy.
func serveZip(t *testing.T, archive, dependencies string) []string {
	proxy := shell{t: t, dir: t.TempDir()}
	at := release.Path + "/@v/"
	proxy.write(at+"list", release.Version+"\n")
	proxy.write(at+release.Version+".info", `{"Version": "`+release.Version+`"}`)
	proxy.write(at+release.Version+".mod", read(t, gotest.Root(t), "go.mod"))
	proxy.write(at+release.Version+".zip", archive)
	return []string{"GOPROXY=" + fileURL(proxy.dir) + "," + dependencies, "GOPRIVATE=none"}
}

// serveGit is like serveZip for a tagged repository. Git is allowed no protocol but file.
func serveGit(t *testing.T, archive, dependencies string) []string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	home := shell{t: t, dir: t.TempDir()}
	repo := shell{t, filepath.Join(home.dir, "shardgen"), []string{
		"GIT_CONFIG_GLOBAL=" + filepath.Join(home.dir, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
	}}
	unpack(t, archive, repo.dir)
	// In a git worktree ".git" is a file, which the archive includes. It would lead these commands to the
	// user's own repository.
	must(t, os.RemoveAll(filepath.Join(repo.dir, ".git")))
	repo.run("git", "config", "--global", "url."+fileURL(repo.dir)+".insteadOf", "https://"+release.Path)
	repo.run("git", "init")
	repo.run("git", "add", ".")
	repo.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Release")
	repo.run("git", "tag", release.Version)
	return append(repo.env, "GOPROXY="+dependencies, "GOPRIVATE="+release.Path)
}
