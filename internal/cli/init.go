package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/schema"
)

type initCall struct {
	report
	from, key string
	spelling  tabular.Spelling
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
		Short: "Start a schema, or infer one from a file of data",
		Long: `Init writes a commented schema, a Go file with its go:generate line, and a JSON
Schema for editors. It needs no module, and never overwrites a file.

With --from it reads all of a CSV or JSON Lines file, and infers a map that
holds it with room to grow. The key is the column called key or id, or else the
first whose values all differ. The prefix is the file's name.

SCHEMA is by default named after that file, or else after the package.`,
		Example: `  shardgen init geo/geo.yaml
  shardgen init --from cities.csv
  shardgen init shop/shop.yaml --from products.jsonl --key sku`,
		Args: func(cmd *cobra.Command, args []string) error { return takes()(cmd, args[min(1, len(args)):]) },
		RunE: func(_ *cobra.Command, args []string) error { return call.run(strings.Join(args, "")) },
	}
	call.addTo(cmd)
	cmd.Flags().StringVar(&call.from, "from", "", "infer the schema from this CSV or JSON Lines `FILE`")
	cmd.Flags().StringVar(&call.key, "key", "", "the `COLUMN` that holds the key")
	cmd.Flags().Var(&call.spelling.DecimalMark, "decimal", "the file's decimal mark: point or comma")
	cmd.Flags().Var(&call.spelling.Dates, "dates", "the order of the file's dates: dmy or mdy")
	suggest(cmd, "decimal", "point", "comma")
	suggest(cmd, "dates", "dmy", "mdy")
	return cmd
}

func (c *initCall) run(path string) error {
	topic := ""
	switch {
	case c.from == "-":
		return wrongCall(c.cmd, errors.New("--from needs a file, whose name becomes the collection's"))
	case c.from != "":
		topic = infer.Topic(c.from)
	case c.cmd.Flags().Changed("from"):
		return wrongCall(c.cmd, errors.New("--from is empty"))
	case c.key != "" || c.spelling.DecimalMark != 0 || c.spelling.Dates != 0:
		return wrongCall(c.cmd, errors.New("--key, --decimal and --dates describe a file: add --from FILE"))
	}
	site, err := scaffold.At(path, topic)
	if err != nil {
		return err
	}
	var result initResult
	declarations := scaffold.Starter
	if c.from != "" {
		result.Guess, err = c.infer()
		if err != nil {
			return err
		}
		declarations = result.Guess.YAML()
	}
	result.Files, err = site.Files(declarations, "")
	if errors.As(err, new(schema.Problems)) {
		return finding{err}
	}
	if err != nil {
		return err
	}
	if err := createAll(result.Files); err != nil {
		return err
	}
	result.Next = c.nextSteps(site, result.Guess)
	return show(c.report, result, result.print)
}

func (c *initCall) infer() (*infer.Guess, error) {
	guess, err := c.read()
	switch {
	case errors.Is(err, infer.ErrNoSuchKey):
		return nil, wrongCall(c.cmd, err)
	case errors.As(err, new(tabular.FileError)) || errors.As(err, new(*tabular.RowError)):
		return nil, finding{err}
	case err != nil:
		return nil, interrupted(c.cmd.Context(), err, "nothing was written")
	}
	for _, warning := range guess.Warnings {
		c.cmd.PrintErrln(warning)
	}
	return guess, nil
}

func (c *initCall) read() (*infer.Guess, error) {
	in, err := os.Open(c.from)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	stop := context.AfterFunc(c.cmd.Context(), func() { _ = in.Close() }) // Closing makes the next read fail.
	defer stop()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	bar := c.progress("reading", cmp.Or(info.Size(), unknownTotal))
	defer bar.end()
	return infer.From(io.TeeReader(in, bar.bar), c.from, c.key, c.spelling)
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
