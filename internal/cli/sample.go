package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// addSampleFlags adds the flags that say how to read a file of sample entries.
func addSampleFlags(cmd *cobra.Command, o *transfer.Options) {
	flags := cmd.Flags()
	flags.StringVar(&o.Key, "key", "", "the key's `COLUMN`, or one for each part: a,b")
	flags.StringVar(&o.Value, "value", "", "the `COLUMN` of a value that is not a record")
	flags.BoolVar(&o.AllowMissing, "allow-missing", false, "take zero for a missing column or an empty cell")
	addFormatFlags(cmd, &o.Format)
	addSpellingFlags(cmd, &o.Spelling)
}

// addFormatFlags adds the flags that say how a file writes its rows.
func addFormatFlags(cmd *cobra.Command, f *tabular.Format) {
	flags := cmd.Flags()
	flags.Var(&f.Columns, "columns", "the columns of a file that has no header: a,b,c")
	flags.Var(&f.Quotes, "quotes", "double, or none if a quote is text")
	flags.BoolVar(&f.NoTrim, "no-trim", false, "keep the spaces around a cell")
	suggest(cmd, "columns")
	suggest(cmd, "quotes", "double", "none")
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln(warning)
	}
}

// addSpellingFlags adds the flags that say how a file writes its values.
func addSpellingFlags(cmd *cobra.Command, s *tabular.Spelling) {
	flags := cmd.Flags()
	flags.Var(&s.DecimalMark, "decimal", "point or comma: how to read 1.234 and 1,234")
	flags.Var(&s.Dates, "dates", "dmy or mdy: how to read 01/02/2024")
	flags.Var(&s.Bytes, "bytes", "hex or base64: how to read a bytes field")
	suggest(cmd, "decimal", "point", "comma")
	suggest(cmd, "dates", "dmy", "mdy")
	suggest(cmd, "bytes", "hex", "base64")
}

// sampleSource reads a file as entries of a collection. It sets no capacity, so that a plan can warn of
// ids past the capacity.
func sampleSource(in io.Reader, name string, spec *layout.Collection, o transfer.Options) (*transfer.Source, error) {
	entryType, err := dynamic.EntryTypeOf(spec.Layout)
	if err != nil {
		return nil, err
	}
	o.IgnoreUnknown = true
	o.MaxSize = spec.MaxSize
	if !transfer.IsBare(entryType) {
		o.Value = ""
	}
	return transfer.NewSource(in, name, entryType, o), nil
}
