package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/schema"
)

// An initCall is one call of init. It reaches its server only for --from-keys.
type initCall struct {
	server
	from string
	file infer.FileOptions
	keys source.Selection
}

type initResult struct {
	Guess *infer.Guess    `json:"guess,omitempty"`
	Files []scaffold.File `json:"files"`
	Next  []string        `json:"next"`
}

func initCommand() *cobra.Command {
	var call initCall
	cmd := &cobra.Command{
		Use:   "init [SCHEMA]",
		Short: "Start a schema, or infer one from a file or from keys in Redis",
		Long: `Init writes a commented schema, a Go file with its go:generate line, and a JSON
Schema for editors. It needs no module, and never overwrites a file.

With --from it reads all of a CSV or JSON file, and infers a map that holds it
with room to grow. The key is the column called key or id, or else the first
whose values all differ. The prefix is the file's name.

With --from-keys it reads all the keys that match a pattern, or the elements of
one key, and infers a collection for them. A * stands for the key or one part.

Either way it trains a codebook if that saves a tenth or more, and prints the
command that brings the data in. SCHEMA is by default named after the data, or
else after the package.`,
		Example: `  shardgen init geo/geo.yaml
  shardgen init --from cities.csv
  shardgen init shop/shop.yaml --from products.jsonl.gz --key shop,sku
  shardgen init --from countries.tsv --columns code,name --quotes none
  shardgen init --from-keys 'user:*' --exclude '*:phantom' --url localhost:6379`,
		Args: func(cmd *cobra.Command, args []string) error { return takes()(cmd, args[min(1, len(args)):]) },
		RunE: func(_ *cobra.Command, args []string) error { return call.run(strings.Join(args, "")) },
	}
	call.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&call.from, "from", "", "infer the schema from this CSV or JSON `FILE`")
	flags.StringVar(&call.file.Key, "key", "", "the key's `COLUMN`, or one for each part: a,b")
	addFormatFlags(cmd, &call.file.Format)
	flags.Var(&call.file.Spelling.DecimalMark, "decimal", "the file's decimal mark: point or comma")
	flags.Var(&call.file.Spelling.Dates, "dates", "the order of the data's dates: dmy or mdy")
	flags.StringVar(&call.keys.From, "from-keys", "", "infer the schema from the keys of this `PATTERN`")
	addExcludeFlag(cmd, &call.keys.Exclude)
	call.addURLFlag(cmd)
	suggest(cmd, "decimal", "point", "comma")
	suggest(cmd, "dates", "dmy", "mdy")
	suggest(cmd, "from-keys")
	cmd.MarkFlagsMutuallyExclusive("from", "from-keys")
	return cmd
}

// checkFlags refuses a flag that describes data which the call does not name.
func (c *initCall) checkFlags() error {
	changed := c.cmd.Flags().Changed
	aboutFile := infer.FileOptions{Spelling: tabular.Spelling{Dates: c.file.Spelling.Dates}} != c.file
	switch {
	case c.from == "-":
		return errors.New("--from needs a file, whose name becomes the collection's")
	case c.from == "" && changed("from"):
		return errors.New("--from is empty")
	case c.keys.From == "" && changed("from-keys"):
		return errors.New("--from-keys is empty")
	case c.from == "" && (aboutFile || c.keys.From == "" && changed("dates")):
		return errors.New("--key, --columns, --quotes, --no-trim, --decimal and --dates describe a file: add --from FILE")
	case c.keys.From == "" && (changed("exclude") || changed("url")):
		return errors.New("--exclude and --url describe keys in Redis: add --from-keys PATTERN")
	}
	return nil
}

func (c *initCall) topic() string {
	switch {
	case c.from != "":
		return infer.Topic(c.from)
	case c.keys.From != "":
		return infer.TopicOfKeys(c.keys.From)
	}
	return ""
}

func (c *initCall) run(path string) error {
	if err := c.checkFlags(); err != nil {
		return wrongCall(c.cmd, err)
	}
	site, err := scaffold.At(path, c.topic())
	if err != nil {
		return err
	}
	var result initResult
	if c.topic() == "" {
		result.Files, err = site.Files(scaffold.Starter, "")
	} else {
		result, err = c.infer(site)
	}
	if err != nil {
		return c.explain(err)
	}
	if err := createAll(result.Files); err != nil {
		return err
	}
	result.Next = c.nextSteps(site, result.Guess)
	c.warnOfHiddenURL()
	return show(c.report, result, result.print)
}

// explain gives an error the exit status that suits it.
func (c *initCall) explain(err error) error {
	switch {
	case c.cmd.Context().Err() != nil:
		return interrupted(c.cmd.Context(), err, "nothing was written")
	case errors.Is(err, infer.ErrNoSuchKey):
		return wrongCall(c.cmd, err)
	case errors.As(err, new(infer.Unsuited)):
		return finding{fmt.Errorf("%w\nNothing was written. --exclude PATTERN leaves out keys that are no entries", err)}
	case errors.As(err, new(tabular.FileError)), errors.As(err, new(*tabular.RowError)), errors.As(err, new(schema.Problems)):
		return finding{err}
	}
	return err
}

func createAll(created []scaffold.File) error {
	var files []file
	for _, f := range created {
		files = append(files, file{path: f.Path, want: []byte(f.Content)})
	}
	if err := os.MkdirAll(filepath.Dir(files[0].path), 0o777); err != nil {
		return err
	}
	return writeAll(files)
}
