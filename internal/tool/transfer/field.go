package transfer

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A field rewrites what people write as the text that [layout.Codec.Parse] reads.
type field struct {
	*layout.Field
	options *Options
	labels  labels
	parent  *field

	last    label // of an enum: what it read last, for its children
	rounded int64
}

func numeric(t layout.Type) bool {
	return t == layout.Uint || t == layout.Int || t == layout.Float || t == layout.Decimal
}

func (f *field) text(m tabular.Member) (string, error) {
	f.last = label{}
	// Empty text is a value of these types.
	mayBeEmpty := f.Type == layout.String || f.Type == layout.Enum || f.Type == layout.Time || f.Type == layout.Bytes && f.Variable()
	switch {
	case !f.blank(m) && f.Count == 0:
		return f.element(m, f.options.Spelling)
	case !f.blank(m):
		return f.items(m)
	case f.Optional || f.options.AllowMissing || mayBeEmpty && m.Kind != tabular.Missing:
		return "", nil
	}
	return "", errMissing
}

func (f *field) blank(m tabular.Member) bool {
	switch f.Type {
	case layout.String:
		return m.Text == "" && (m.Kind != tabular.String || f.Count != 0)
	case layout.Enum:
		return m.Text == ""
	default:
		return tabular.Blank(m.Text)
	}
}

// items reads a JSON array, or one line of CSV.
func (f *field) items(m tabular.Member) (string, error) {
	var items []tabular.Member
	switch {
	case m.Kind == tabular.Array:
		items, _ = m.Items() // it was valid as part of its object
	case f.Type == layout.String:
		return m.Text, nil
	default:
		texts, _ := csv.NewReader(strings.NewReader(m.Text)).Read() // a fault shows in the count
		for _, text := range texts {
			items = append(items, tabular.Member{Text: strings.TrimSpace(text)})
		}
	}
	if len(items) != f.Count || m.Kind != tabular.Array && strings.Contains(m.Text, "\n") {
		return "", fmt.Errorf("%.60q is not %d items with commas between them", m.Text, f.Count)
	}
	spelling := f.options.Spelling
	spelling.DecimalMark = tabular.Point
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if item.Text != "" {
			texts[i], err = f.element(item, spelling)
		} else if (numeric(f.Type) || f.Type == layout.Bool) && !f.options.AllowMissing {
			err = errMissing
		}
		if err != nil {
			return "", fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // a Builder never fails to write
	return strings.TrimSuffix(line.String(), "\n"), nil
}

var notFinite = regexp.MustCompile(`(?i)^(nan(#[0-9a-f]+)?|[+-]?inf(inity)?)$`)

func (f *field) element(m tabular.Member, spelling tabular.Spelling) (string, error) {
	if m.Kind == tabular.Number {
		spelling.DecimalMark = tabular.Point
	}
	switch f.Type {
	case layout.Bool:
		set, err := tabular.Bool(m.Text)
		return strconv.FormatBool(set), err
	case layout.Uint, layout.Int:
		return spelling.Whole(m.Text)
	case layout.Float, layout.Decimal:
		return f.fraction(m.Text, spelling)
	case layout.Time:
		return f.time(m.Text, spelling)
	case layout.Enum:
		return f.label(m.Text)
	case layout.String:
		if f.Optional || f.Count != 0 {
			return strconv.Quote(m.Text), nil
		}
	}
	return m.Text, nil
}

func (f *field) fraction(text string, spelling tabular.Spelling) (string, error) {
	number, err := spelling.Number(text)
	if f.Type == layout.Float {
		if err != nil && notFinite.MatchString(text) {
			return text, nil
		}
		return number, err
	}
	mantissa, exponent, _ := strings.Cut(number, "e")
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	if _, fraction, _ := strings.Cut(mantissa, "."); len(strings.TrimRight(fraction, "0"))-power > f.Places {
		f.rounded++
	}
	return number, err
}

func (f *field) time(text string, spelling tabular.Spelling) (string, error) {
	t, err := spelling.Time(text)
	if !t.Truncate(f.Tick()).Equal(t) {
		f.rounded++
	}
	return t.Format(time.RFC3339Nano), err
}

// label leaves text that it does not know for the codec to read or refuse.
func (f *field) label(text string) (string, error) {
	var parent label
	if f.parent != nil {
		parent = f.parent.last
	}
	found := f.labels.find(parent.code, text)
	if head := parent.text + "/"; found == nil && f.parent != nil && len(text) > len(head) && strings.EqualFold(text[:len(head)], head) {
		found = f.labels.find(parent.code, text[len(head):])
	}
	switch len(found) {
	case 0:
		return text, nil
	case 1:
		f.last = found[0]
		return found[0].text, nil
	}
	return "", fmt.Errorf("%q is ambiguous: write %q or %q, in that letter case", text, found[0].text, found[1].text)
}
