package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitCodebooks prints each codebook of a collection once. They come last, since each has thousands of lines.
func emitCodebooks(f *jen.File, c *model.Collection) {
	layouts := []*layout.Layout{c.Spec.Layout}
	for _, old := range c.Older {
		layouts = append(layouts, old.Layout)
	}
	printed := map[string]bool{}
	for _, l := range layouts {
		book := l.Codebook
		if book == nil || printed[book.Hash] {
			continue
		}
		printed[book.Hash] = true
		// The text has no backquote, and each of its phrases starts with a quote, so no line can pass for a directive.
		text := jen.Op("`" + book.Text + "`")
		literal := onePerLine(textMember("Hash", book.Hash), numberMember("Mean", book.Mean), member("Text", text))
		f.Var().Id(codebookVar(c, book)).Op("=").Op("&").Add(inLayout("Codebook")).Add(literal).Line()
	}
}

func codebookVar(c *model.Collection, book *layout.Codebook) string {
	return model.Helper(c.Name, "codebook"+book.Hash[:12])
}

// codebookMember is nil for a layout without a codebook.
func codebookMember(c *model.Collection, l *layout.Layout) jen.Code {
	if l.Codebook == nil {
		return nil
	}
	return member("Codebook", jen.Id(codebookVar(c, l.Codebook)))
}
