package tabular

import (
	"cmp"
	"fmt"
	"strings"
)

// longestNumber is in bytes. Any float64 can be written out in fewer.
const longestNumber = 2000

// Number returns a cell's number as Go writes one: a minus or no sign, digits, and perhaps a point
// with more digits and an exponent. It reads decimal commas, digits grouped by commas, points, spaces,
// apostrophes or underscores, and a negative in brackets.
func (s Spelling) Number(cell string) (string, error) { return s.number(cell, s.fractionMark) }

// Whole is like Number for an integer, which may have a fraction of zeros. It refuses an exponent,
// with which a spreadsheet drops the last digits of a long number.
func (s Spelling) Whole(cell string) (string, error) {
	number, err := s.number(cell, s.wholeMark)
	if err != nil {
		return "", err
	}
	whole, fraction, _ := strings.Cut(number, ".")
	switch {
	case strings.Contains(number, "e"):
		return "", fmt.Errorf("%.60q may have lost digits: write the whole number out, or format its column as text", cell)
	case strings.Trim(fraction, "0") == "" && whole == "-0":
		return "0", nil
	case strings.Trim(fraction, "0") == "":
		return whole, nil
	}
	if point, comma := readings(cell); point != "" && comma != "" && s.DecimalMark == 0 {
		other := Point
		if number == point {
			other = Comma
		}
		return "", fmt.Errorf("%q is not a whole number: if its digits are grouped, pass --decimal %s", cell, other)
	}
	return "", fmt.Errorf("%.60q is not a whole number", cell)
}

// LearnNumber notes the decimal mark that a cell of a numeric column shows, if it shows one.
func (s *Spelling) LearnNumber(cell string) {
	s.marks |= MarkOf(cell)
}

// MarkOf returns the decimal mark with which alone a cell is a number, or else 0.
func MarkOf(cell string) Mark {
	switch point, comma := readings(cell); {
	case point != "" && comma == "":
		return Point
	case point == "" && comma != "":
		return Comma
	}
	return 0
}

// number reads a cell, and calls markOf to choose between two different readings.
func (s Spelling) number(cell string, markOf func(cell string) Mark) (string, error) {
	point, comma := readings(cell)
	switch {
	case point == "" && comma == "":
		return "", fmt.Errorf("%.60q is not a number", cell)
	case s.DecimalMark == Point && point == "" || s.DecimalMark == Comma && comma == "":
		return "", fmt.Errorf("%.60q is not a number with a decimal %s", cell, s.DecimalMark)
	case point == "" || comma == "" || point == comma:
		return cmp.Or(point, comma), nil
	}
	switch markOf(cell) {
	case Point:
		return point, nil
	case Comma:
		return comma, nil
	}
	return "", fmt.Errorf("%q is %w: pass --decimal point for %s, or --decimal comma for %s", cell, ErrAmbiguous, point, comma)
}

// wholeMark chooses the decimal mark of a cell that should be an integer. A result other than Point
// or Comma leaves the cell ambiguous.
func (s Spelling) wholeMark(string) Mark {
	if s.plain {
		return cmp.Or(s.DecimalMark, s.marks, Point)
	}
	return cmp.Or(s.DecimalMark, s.marks)
}

// fractionMark is like wholeMark for a cell that may be any number.
func (s Spelling) fractionMark(cell string) Mark {
	if !s.plain || s.DecimalMark != 0 || !strings.Contains(cell, ".") {
		return cmp.Or(s.DecimalMark, s.marks)
	}
	if s.marks == Comma {
		return 0 // one stray comma must not turn a plain file's fractions into thousands
	}
	return cmp.Or(s.marks, Point)
}

// readings returns a cell's number if its decimal mark is a point, and its number if the mark is a
// comma. A reading that is not a number is empty.
func readings(cell string) (point, comma string) {
	if len(cell) > longestNumber {
		return "", ""
	}
	if digits(cell) {
		return cell, cell
	}
	sign, rest := cutSign(cell)
	exponent := ""
	if i := strings.IndexAny(rest, "eE"); i >= 0 {
		expSign, power := cutSign(rest[i+1:])
		if !digits(power) {
			return "", ""
		}
		rest = rest[:i]
		exponent = "e" + expSign + power
	}
	read := func(mark string) string {
		whole, fraction, marked := strings.Cut(rest, mark)
		if whole == "" && fraction != "" {
			whole = "0"
		}
		if !digits(whole) && exponent == "" {
			whole = ungroup(whole)
		}
		switch {
		case !digits(whole) || fraction != "" && !digits(fraction):
			return ""
		case !marked || fraction == "":
			return sign + whole + exponent
		}
		return sign + whole + "." + fraction + exponent
	}
	return read("."), read(",")
}

func cutSign(cell string) (sign, rest string) {
	if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		return "-", cell[1 : len(cell)-1]
	}
	for _, minus := range []string{"-", "\u2212"} {
		if rest, ok := strings.CutPrefix(cell, minus); ok {
			return "-", rest
		}
	}
	return "", strings.TrimPrefix(cell, "+")
}

// ungroup joins groups of three digits, or the pairs before a last three as India writes them. It
// returns the empty string for any other text.
func ungroup(text string) string {
	first := strings.IndexFunc(text, notDigit)
	if first < 1 || first > 3 || text[0] == '0' {
		return ""
	}
	for _, separator := range []string{",", ".", " ", "\u00a0", "\u202f", "\u2009", "'", "\u2019", "_"} {
		if !strings.HasPrefix(text[first:], separator) {
			continue
		}
		groups := strings.Split(text, separator)
		for i, group := range groups[1:] {
			size := 3
			if separator == "," && first < 3 && len(groups[1]) == 2 && i < len(groups)-2 {
				size = 2
			}
			if len(group) != size {
				return ""
			}
		}
		return strings.Join(groups, "")
	}
	return ""
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

func digits(text string) bool { return text != "" && !strings.ContainsFunc(text, notDigit) }
