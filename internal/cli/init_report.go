package cli

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
)

// nextSteps returns the shell commands that the user should run next.
func (c *initCall) nextSteps(site scaffold.Site, guess *infer.Guess) []string {
	path := shellWord(site.Path)
	steps := []string{"shardgen plan " + path}
	if guess != nil {
		steps = append(steps, c.importStep(guess, path))
	}
	inModule, hasTool := site.InModule()
	if !inModule {
		steps = append(steps, "go mod init example.com/app")
	}
	if !hasTool {
		steps = append(steps, "go get -tool "+scaffold.Tool)
	} else {
		for i := range steps {
			steps[i] = "go tool " + steps[i]
		}
	}
	return append(steps, "go generate ./... && go mod tidy")
}

// importStep returns the command that imports the file from which the schema was inferred.
func (c *initCall) importStep(guess *infer.Guess, schemaWord string) string {
	load := fmt.Sprintf("shardgen import %s %s --schema %s", guess.Prefix, shellWord(c.from), schemaWord)
	if guess.Import.Key != "" {
		load += " --key " + shellWord(guess.Import.Key)
	}
	if guess.Import.AllowMissing {
		load += " --allow-missing"
	}
	if guess.Import.IgnoreUnknown {
		load += " --ignore-unknown"
	}
	if c.spelling.DecimalMark != 0 {
		load += " --decimal " + c.spelling.DecimalMark.String()
	}
	if c.spelling.Dates != 0 {
		load += " --dates " + c.spelling.Dates.String()
	}
	return load
}

var bareWord = regexp.MustCompile(`^[\pL\pN_./-]+$`)

// shellWord quotes text so that a shell takes it as one word, and a terminal does not interpret it.
func shellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		quoted := strconv.Quote(text)
		return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (r initResult) print(w io.Writer) {
	if g := r.Guess; g != nil {
		fmt.Fprintf(w, "Guessed a %s with the prefix %s and a capacity of %s (rows: %s).\n\n", g.Kind, g.Prefix, grouped(g.Capacity), grouped(g.Rows))
		fmt.Fprintf(w, "COLUMN\tTYPE\tSEEN\n%s\t%s key\t%s\n", shown(g.Key.Column), g.Key.Type, g.Key.Seen)
		for _, f := range g.Fields {
			fmt.Fprintf(w, "%s\t%s\t%s\n", shown(f.Column), f.Type, f.Seen)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "Wrote:")
	for _, f := range r.Files {
		fmt.Fprintf(w, "  %s\t%s\n", f.Path, f.Purpose)
	}
	fmt.Fprintf(w, "\nReview %s, and then:\n  %s\n", r.Files[0].Path, strings.Join(r.Next, "\n  "))
}
