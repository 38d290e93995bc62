package cli

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A restrictedServer holds the map "users", and lacks some commands.
type restrictedServer struct {
	*redistest.Server
	t      *testing.T
	schema string // at the map's second version
}

// startRestricted starts a server on which some commands are unknown, or else denied.
func startRestricted(t *testing.T, unknown bool, commands ...string) restrictedServer {
	t.Helper()
	var renames, denials []string
	for _, command := range commands {
		if unknown {
			renames = append(renames, "--rename-command", command, "")
		} else {
			denials = append(denials, "-"+command)
		}
	}
	dir := t.TempDir()
	s := restrictedServer{redistest.Start(t, renames...), t, filepath.Join(dir, "s.yaml")}
	rows := filepath.Join(dir, "users.csv")
	s.write(rows, "key,value\n1,10\n2,20\n3,30\n")
	s.write(s.schema, "package: s\ncollections:\n  Users: {kind: map, version: 1, key: uint32, value: uint8, capacity: 2, storage: hashes}\n")
	s.run("import", "users", rows, "--schema", s.schema)
	s.write(s.schema, "package: s\ncollections:\n  Users: {kind: map, version: 2, key: uint32, value: uint16, capacity: 2, storage: hashes}\n")
	var out strings.Builder
	if code := Run([]string{"generate", s.schema}, nil, &out, &out); code != exitOK {
		t.Fatal(&out)
	}
	s.setACL(denials...)
	return s
}

func (s restrictedServer) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s restrictedServer) setACL(rules ...string) {
	if err := s.Client().ACLSetUser(s.t.Context(), "default", rules...).Err(); err != nil {
		s.t.Fatal(err)
	}
}

// run runs a command that must succeed.
func (s restrictedServer) run(args ...string) (stdout, stderr string) {
	s.t.Helper()
	var out, errs strings.Builder
	if code := Run(append(args, "--url", "redis://"+s.Addr), nil, &out, &errs); code != exitOK {
		s.t.Errorf("%s: exit status %d\n%s%s", args, code, &out, &errs)
	}
	return out.String(), errs.String()
}

// expect runs a command, and wants its output to match a pattern, or else not to.
func (s restrictedServer) expect(want bool, pattern string, args ...string) {
	s.t.Helper()
	if out, _ := s.run(args...); regexp.MustCompile(pattern).MatchString(out) != want {
		s.t.Errorf("%s: a match of %q is %t in:\n%s", args, pattern, !want, out)
	}
}

func (s restrictedServer) moves() [][]string {
	return [][]string{
		{"maintain", "users"},
		{"reshard", "users", "--capacity", "1000", "--dry-run"},
		{"reshard", "users", "--capacity", "1000"},
		{"migrate", "users", "--schema", s.schema},
	}
}

func TestAFigureThatTheServerWithholdsIsUnknown(t *testing.T) {
	t.Parallel()
	for how, unknown := range map[string]bool{"unknown": true, "denied": false} {
		for _, commands := range [][]string{{"memory"}, {"object"}, {"memory", "object"}} {
			t.Run(strings.Join(commands, " and ")+" "+how, func(t *testing.T) {
				s := startRestricted(t, unknown, commands...)
				noMemory, noObject := slices.Contains(commands, "memory"), slices.Contains(commands, "object")
				for _, args := range append(s.moves(), []string{"ls"}, []string{"ls", "users"}, []string{"doctor"}) {
					s.expect(noMemory, `(?m)^users .* 3 .* unknown$`, args...)
					s.expect(noMemory, `"bytes": null`, append(args, "--json")...)
				}
				s.expect(noMemory, "Could not check .*MEMORY USAGE", "doctor")
				s.expect(noObject, "Could not check .*OBJECT ENCODING", "doctor")

				const key = "users::meta:manifest"
				s.expect(noMemory, `(?m)^memory +unknown$`, "explain", key)
				s.expect(noObject, `(?m)^encoding +unknown$`, "explain", key)
				s.expect(!noMemory, `"bytes":`, "explain", key, "--json")
				s.expect(!noObject, `"encoding":`, "explain", key, "--json")
			})
		}
	}
}

func TestAMoveSucceedsAlthoughCountingAfterItFails(t *testing.T) {
	t.Parallel()
	s := startRestricted(t, false)
	members := func(args []string) map[string]json.RawMessage {
		out, _ := s.run(append(args, "--json")...)
		var result map[string]json.RawMessage
		if err := json.Unmarshal([]byte(out), &result); err != nil {
			t.Errorf("%s: %v in:\n%s", args, err, out)
		}
		return result
	}
	usual := slices.Sorted(maps.Keys(members(s.moves()[0])))

	// Only the closing count sends MEMORY USAGE, and a key that is denied is an error.
	s.setACL("-memory", "(+memory ~other)")
	for _, args := range s.moves() {
		result := members(args)
		if string(result["entries"]) != "null" || string(result["bytes"]) != "null" || result["error"] == nil {
			t.Errorf("%s gave %s", args, result)
		}
		delete(result, "error")
		if got := slices.Sorted(maps.Keys(result)); !slices.Equal(got, usual) {
			t.Errorf("%s gave the members %q, want %q", args, got, usual)
		}
		if out, errs := s.run(args...); !strings.Contains(out, "unknown") || !strings.Contains(errs, "warning:") {
			t.Errorf("%s printed:\n%s%s", args, out, errs)
		}
	}
	s.setACL("+memory")
	s.expect(true, `users +map v2 +3 +1,000 `, "ls")
}

func TestAdoptNeedsNoTimeForWhatCannotExpire(t *testing.T) {
	t.Parallel()
	s := startRestricted(t, true, "time", "memory", "object")
	if err := s.Client().HSet(t.Context(), "old", 7, 70).Err(); err != nil {
		t.Fatal(err)
	}
	s.expect(true, `(?s)verified +1\n.*memory after +not measured`, "adopt", "users", "--from", "old")
}

func TestTheManualsWriterCanRunTheCommands(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/servers.md")
	if err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile("(?s)\nACL SETUSER writer on >PASSWORD ([^\n]*).*`doctor`'s checks, append `([^`]*)`").FindSubmatch(page)
	if line == nil {
		t.Fatal("the manual has no rules for a writer that runs doctor")
	}
	s := startRestricted(t, false)
	rules := "reset on nopass " + strings.ReplaceAll(string(line[1]), "cities", "users") + " " + string(line[2])
	s.setACL(strings.Fields(rules)...)
	for _, args := range append(s.moves(), []string{"ls"}, []string{"get", "users", "1"}, []string{"explain", "users::meta:manifest"}) {
		s.expect(false, "unknown", args...)
	}
	s.expect(false, "Could not check", "doctor")
	s.run("export", "users")
	file := filepath.Join(t.TempDir(), "users.dump")
	s.run("dump", "users", file)
	s.run("drop", "users", "--yes")
	s.expect(true, `users +map v2 +3 `, "restore", "users", file)
}

func TestTheManualsReaderCanDump(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/servers.md")
	if err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile("\nACL SETUSER reader on >PASSWORD ([^\n]*)").FindSubmatch(page)
	if line == nil {
		t.Fatal("the manual has no rules for a reader")
	}
	s := startRestricted(t, false)
	s.setACL(strings.Fields("reset on nopass " + strings.ReplaceAll(string(line[1]), "cities", "users"))...)
	s.expect(true, "Entries: 3", "dump", "users", filepath.Join(t.TempDir(), "users.dump"))
}
