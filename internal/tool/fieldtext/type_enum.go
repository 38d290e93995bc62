package fieldtext

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An enumCoder reads a label in any letter case, or a former label. It leaves text that it does not know
// for the codec to read or refuse. Code 0 is an empty cell, and null in JSON.
type enumCoder struct{}

func (enumCoder) isBlank(cell tabular.Member) bool { return cell.Text == "" }

func (enumCoder) blankRule(*layout.Field) blankRule { return alwaysZero }

func (enumCoder) isText() bool { return false }

func (enumCoder) describe(f *layout.Field) string {
	return english.Sprintf("%s, %d of %d codes", f.Enum.Name, len(FullestTable(f.Enum).Labels), f.LastCode())
}

func (enumCoder) learn(*tabular.Spelling, string) {}

func (enumCoder) read(r *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	found := r.findLabels(cell.Text)
	switch len(found) {
	case 0:
		return cell.Text, nil
	case 1:
		r.last = found[0]
		return found[0].text, nil
	}
	return "", fmt.Errorf("%q is ambiguous: write %q or %q, in that letter case", cell.Text, found[0].text, found[1].text)
}

func (enumCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (enumCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return appendStringOrNull(dst, text)
}

func (enumCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	return tabular.Guard(text)
}

// findLabels returns the labels that a text may mean. A child's label may be written after its
// parent's, as in "US/WA".
func (r *Reader) findLabels(text string) []label {
	if r.parent == nil {
		return r.labels.find(0, text)
	}
	parent := r.parent.last
	if found := r.labels.find(parent.code, text); found != nil {
		return found
	}
	prefix := parent.text + "/"
	if len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return r.labels.find(parent.code, text[len(prefix):])
	}
	return nil
}
