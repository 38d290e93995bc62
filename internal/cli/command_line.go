package cli

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/tool/dial"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// A commandLine is a call of shardgen that a report prints, for the user to run in a shell.
type commandLine struct{ words []string }

// commandAt starts a call, in the way that suits a folder's module. The arguments follow the command's name.
func commandAt(site scaffold.Site, name string, args ...string) *commandLine {
	c := &commandLine{[]string{"shardgen", name}}
	if _, hasTool := site.InModule(); hasTool {
		c.words = []string{"go", "tool", "shardgen", name}
	}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") { // A file with such a name would be taken for a flag.
			arg = "./" + arg
		}
		c.add(arg)
	}
	return c
}

func (c *commandLine) add(word string) { c.words = append(c.words, shellWord(word)) }

// flag adds nothing for an empty value.
func (c *commandLine) flag(name, value string) {
	if value != "" {
		c.add("--" + name)
		c.add(value)
	}
}

func (c *commandLine) selection(flag string, s source.Selection) {
	c.flag(flag, s.From)
	for _, pattern := range s.Exclude {
		c.flag("exclude", pattern)
	}
}

// url repeats the value of --url, unless that may hold a password. The call then needs $REDIS_URL.
func (c *commandLine) url(given string) {
	if !dial.MayHoldSecret(given) {
		c.flag("url", given)
	}
}

// warnOfHiddenURL says what a printed call needs in place of --url.
func (s *server) warnOfHiddenURL() {
	if dial.MayHoldSecret(s.url) {
		s.cmd.PrintErrln("warning: the URL may hold a password, so the commands below leave it out; set REDIS_URL to it")
	}
}

func (c *commandLine) String() string { return strings.Join(c.words, " ") }

var bareWord = regexp.MustCompile(`^[\pL\pN_.,:/-]+$`)

// shellWord quotes text so that a shell takes it as one word, and a terminal does not interpret it.
func shellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		quoted := strconv.Quote(text)
		return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
