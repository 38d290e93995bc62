package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// nextSteps returns the shell commands that the user should run next.
func (c *initCall) nextSteps(site scaffold.Site, guess *infer.Guess) []string {
	plan := commandAt(site, "plan", site.Path)
	steps := []string{plan.String()}
	switch {
	case c.from != "":
		steps = append(steps, c.importStep(site, guess))
	case c.keys.From != "":
		steps = append(steps, c.adoptStep(site, guess))
	}
	inModule, hasTool := site.InModule()
	if !inModule {
		steps = append(steps, "go mod init example.com/app")
	}
	if !hasTool {
		steps = append(steps, "go get -tool "+scaffold.Tool)
	}
	return append(steps, "go generate ./... && go mod tidy")
}

// importStep returns the command that imports the file from which the schema was inferred.
func (c *initCall) importStep(site scaffold.Site, guess *infer.Guess) string {
	o := guess.Import
	load := commandAt(site, "import", guess.Prefix, c.from)
	load.flag("schema", site.Path)
	load.flag("key", o.Key)
	load.flag("columns", o.Format.Columns.String())
	if o.Format.Quotes != tabular.DoubleQuotes {
		load.flag("quotes", o.Format.Quotes.String())
	}
	if o.Format.NoTrim {
		load.add("--no-trim")
	}
	if o.IgnoreUnknown {
		load.add("--ignore-unknown")
	}
	load.flag("decimal", o.Spelling.DecimalMark.String())
	load.flag("dates", o.Spelling.Dates.String())
	return load.String()
}

// adoptStep returns the command that copies the keys from which the schema was inferred.
func (c *initCall) adoptStep(site scaffold.Site, guess *infer.Guess) string {
	adopt := commandAt(site, "adopt", guess.Prefix)
	adopt.selection("from", guess.Adopt)
	adopt.flag("schema", site.Path)
	adopt.flag("dates", c.file.Spelling.Dates.String())
	adopt.url(c.url)
	return adopt.String()
}

func printGuess(w io.Writer, g *infer.Guess) {
	counted, heading := "rows", "COLUMN"
	if g.Keys != "" {
		counted, heading = "entries", "FIELD"
	}
	fmt.Fprintf(w, "Guessed a %s with the prefix %s", g.Kind, g.Prefix)
	if g.Key.Type != "" {
		fmt.Fprintf(w, " and a capacity of %s", grouped(g.Capacity))
	}
	fmt.Fprintf(w, " (%s: %s).\n\n%s\tTYPE\tSEEN\n", counted, grouped(g.Rows), heading)
	if g.Key.Type != "" {
		fmt.Fprintf(w, "%s\t%s key\t%s\n", shown(cmp.Or(g.Key.Column, "key")), g.Key.Type, g.Key.Seen)
		printFields(w, "  ", g.Key.Fields)
	}
	printFields(w, "", g.Fields)
	if g.Value != nil {
		printFields(w, "", []infer.Field{*g.Value})
	}
	fmt.Fprintln(w)
	for _, name := range g.RepeatsKey {
		fmt.Fprintf(w, "The field %s only repeats the key, and is not stored again.\n", shown(name))
	}
	if g.TTL != "" {
		fmt.Fprintf(w, "Entries expire, so the ttl is %s.\n", g.TTL)
	}
	if book := g.Codebook; book != nil {
		fmt.Fprintf(w, "A codebook shortens a value from %.1f bytes to %.1f.\n", book.Before, book.After)
	}
	if g.RepeatsKey != nil || g.TTL != "" || g.Codebook != nil {
		fmt.Fprintln(w)
	}
}

func printFields(w io.Writer, indent string, fields []infer.Field) {
	for _, f := range fields {
		typ, inner := f.Type, &f
		for inner.Item != nil {
			inner = inner.Item
			typ += " of " + inner.Type
		}
		fmt.Fprintf(w, "%s%s\t%s\t%s\n", indent, shown(cmp.Or(f.Column, f.Name)), typ, f.Evidence())
		printFields(w, indent+"  ", inner.Fields)
	}
}

func (r initResult) print(w io.Writer) {
	if r.Guess != nil {
		printGuess(w, r.Guess)
	}
	fmt.Fprintln(w, "Wrote:")
	for _, f := range r.Files {
		fmt.Fprintf(w, "  %s\t%s\n", f.Path, f.Purpose)
	}
	fmt.Fprintf(w, "\nReview %s, and then:\n  %s\n", r.Files[0].Path, strings.Join(r.Next, "\n  "))
}
