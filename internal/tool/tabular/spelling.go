package tabular

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrAmbiguous is the error of a cell that has two readings. Its message names the flag, --decimal or
// --dates, with which a user chooses one.
var ErrAmbiguous = errors.New("ambiguous")

// A Spelling is how one file writes numbers, times and bytes. A cell that has only one reading is read
// whatever the others look like. One that has two, such as 1.234 or 01/02/2024, takes the reading
// that is set, or else the only one that [Spelling.LearnNumber] and [Spelling.LearnTime] have seen.
// Start from [Table.Spelling].
type Spelling struct {
	DecimalMark Mark
	Dates       Order
	Zone        *time.Location // of times that name no zone; nil is UTC
	Bytes       Encoding

	plain  bool  // the file's format makes 1.234 a fraction, unless the file also has decimal commas
	marks  Mark  // those that have been learnt, as a set of bits
	orders Order // likewise
}

// Mark is a decimal mark, or 0 if that is not known. It is a flag's value.
type Mark uint8

// The marks.
const (
	Point Mark = 1 << iota
	Comma
)

// Order is the order of day and month in a date that ends in its year, or 0 if that is not known.
// It is a flag's value.
type Order uint8

// The orders.
const (
	DayFirst Order = 1 << iota
	MonthFirst
)

// Encoding is how bytes are written as text. It is never learnt, since some texts are valid in both. It is a flag's value.
type Encoding uint8

// The encodings.
const (
	Hex Encoding = iota
	Base64
)

func (e Encoding) String() string { return map[Encoding]string{Hex: "hex", Base64: "base64"}[e] }
func (m Mark) String() string     { return map[Mark]string{Point: "point", Comma: "comma"}[m] }
func (o Order) String() string    { return map[Order]string{DayFirst: "dmy", MonthFirst: "mdy"}[o] }

// Type names the value in a command's help.
func (Mark) Type() string { return "MARK" }

// Type names the value in a command's help.
func (Order) Type() string { return "ORDER" }

// Type names the value in a command's help.
func (Encoding) Type() string { return "ENCODING" }

// Set reads "hex" or "base64".
func (e *Encoding) Set(text string) error {
	encoding, known := map[string]Encoding{"hex": Hex, "base64": Base64}[strings.ToLower(text)]
	if !known {
		return errors.New("want hex or base64")
	}
	*e = encoding
	return nil
}

// Set reads "point" or "comma".
func (m *Mark) Set(text string) error {
	*m = map[string]Mark{"point": Point, ".": Point, "comma": Comma, ",": Comma}[strings.ToLower(text)]
	if *m == 0 {
		return errors.New("want point or comma")
	}
	return nil
}

// Set reads "dmy" or "mdy".
func (o *Order) Set(text string) error {
	*o = map[string]Order{"dmy": DayFirst, "mdy": MonthFirst}[strings.ToLower(text)]
	if *o == 0 {
		return errors.New("want dmy or mdy")
	}
	return nil
}

// With returns what other has been given and has learnt, for a file in the format of s.
func (s Spelling) With(other Spelling) Spelling {
	other.plain = s.plain
	return other
}

// For returns the spelling of one cell. A JSON number has a decimal point, whatever the file's strings have.
func (s Spelling) For(cell Member) Spelling {
	if cell.Kind == Number {
		s.DecimalMark = Point
	}
	return s
}

// Bool reads true, yes, on, t, y and 1, and their opposites, in any case.
func Bool(cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case "true", "yes", "on", "t", "y", "1":
		return true, nil
	case "false", "no", "off", "f", "n", "0":
		return false, nil
	}
	return false, fmt.Errorf("%.60q is not true or false, yes or no, 1 or 0", cell)
}

// Blank reports whether a cell that should hold a number, a time or a truth value says that the value is absent.
func Blank(cell string) bool {
	switch cell {
	case "", "NULL", "null", "Null", "None", "NA", "N/A", "n/a", "#N/A", `\N`:
		return true
	}
	return false
}
