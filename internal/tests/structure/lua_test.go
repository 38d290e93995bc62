package structure

import (
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	argument    = regexp.MustCompile(`\b(ARGV|KEYS)\b`)
	keyOrFixed  = regexp.MustCompile(`\b(ARGV\[\d+\]|KEYS)`)
	declaration = regexp.MustCompile(`^local [\w, ]+ = `)
)

func TestScriptsNameTheirArgumentsFirst(t *testing.T) {
	files := productFiles(t, ".lua")
	if len(files) == 0 {
		t.Fatal("there are no Lua files")
	}
	for name, text := range files {
		if path.Base(path.Dir(name)) == "lib" {
			if argument.MatchString(text) {
				t.Errorf("%s: a module takes parameters, and reads neither KEYS nor ARGV", name)
			}
			continue
		}
		heading := true // the comments and declarations up to the first empty line
		for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
			heading = heading && line != ""
			if keyOrFixed.MatchString(line) && (!heading || !declaration.MatchString(line)) {
				t.Errorf("%s:%d: name this argument at the top of the script", name, i+1)
			}
		}
	}
}

func TestTheRuntimesLuaIsInFiles(t *testing.T) {
	for name, text := range productFiles(t, ".go") {
		// The embedded server runs a line of Lua of its own to take miniredis's lock.
		if strings.Contains(text, "redis.call(") && path.Dir(name) != "runtime/shardtest" {
			t.Errorf("%s: move its Lua to a file", name)
		}
	}
}
