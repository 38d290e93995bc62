package wire

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io/fs"
	"regexp"
)

// Script is Lua that a server is sent only when it does not know the script's digest.
type Script struct {
	source string
	// These are boxed once, and not for each call.
	digest   any
	byDigest any // EVALSHA or EVALSHA_RO
	bySource any // EVAL or EVAL_RO
}

// Library is the embedded Lua of a package, and of the packages whose modules it uses.
//
// A script is the file lua/NAME.lua. It starts by naming its keys and arguments. A module is the file
// lua/lib/NAME.lua. It returns a function or a table of functions, and a script or another module gets
// that value from require('NAME'). Redis has no require, so each call of it is replaced by the
// module's text when the script is loaded.
type Library []fs.FS

var (
	requireCall = regexp.MustCompile(`require\('(\w+)'\)`)
	commentLine = regexp.MustCompile(`(?m)^[ \t]*--.*\n`)
)

// Script loads a script that writes. It is meant for package variables, and panics if a file is missing.
func (l Library) Script(name string) *Script {
	return l.load(name, "evalsha", "eval")
}

// ReadScript is like [Library.Script] for a script that only reads.
func (l Library) ReadScript(name string) *Script {
	return l.load(name, "evalsha_ro", "eval_ro")
}

func (l Library) load(name, byDigest, bySource string) *Script {
	source := l.expand("lua/" + name + ".lua")
	digest := sha1.Sum([]byte(source))
	return &Script{source: source, digest: hex.EncodeToString(digest[:]), byDigest: byDigest, bySource: bySource}
}

// expand returns a file without its comment lines, and with its modules in place.
func (l Library) expand(path string) string {
	code := commentLine.ReplaceAllString(l.read(path), "")
	return requireCall.ReplaceAllStringFunc(code, func(call string) string {
		module := requireCall.FindStringSubmatch(call)[1]
		// Without the assert, Lua would take a statement that starts with this for a call of the line before.
		return "assert((function()\n" + l.expand("lua/lib/"+module+".lua") + "\nend)())"
	})
}

func (l Library) read(path string) string {
	for _, files := range l {
		if text, err := fs.ReadFile(files, path); err == nil {
			return string(text)
		}
	}
	panic(fmt.Sprintf("the Lua file %s is not embedded", path))
}

// On returns a call of s on one key.
func (s *Script) On(key string, args ...any) *Command {
	all := make([]any, 0, 6+len(args))
	all = append(all, s.byDigest, s.digest, 1, key)
	return &Command{args: append(all, args...), script: s}
}

// OnAll returns a call of s on keys that share a cluster slot.
func (s *Script) OnAll(keys []string, args ...any) *Command {
	command := &Command{args: []any{s.byDigest, s.digest, len(keys)}, script: s}
	for _, key := range keys {
		command.Add(key)
	}
	return command.Add(args...)
}

// usesDigest reports whether c calls a script by its digest.
func (c *Command) usesDigest() bool { return c.script != nil && c.args[1] == c.script.digest }

// useSource turns a call by digest into one by source, which also teaches the server the script.
func (c *Command) useSource() {
	c.args[0] = c.script.bySource
	c.args[1] = c.script.source
}
