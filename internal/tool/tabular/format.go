package tabular

import (
	"bufio"
	"errors"
	"strings"
)

// A Format is what a user has said about the way that a file writes its rows.
type Format struct {
	Columns Names // of a file that has no header
	Quotes  Quoting
	NoTrim  bool // the spaces around a cell belong to it
}

// Quoting is what a double quote means in CSV. It is a flag's value.
type Quoting uint8

// The meanings of a double quote.
const (
	DoubleQuotes Quoting = iota // a cell that starts with one ends with one, and may hold separators and line breaks
	NoQuotes                    // it is an ordinary character
)

func (q Quoting) String() string {
	return map[Quoting]string{DoubleQuotes: "double", NoQuotes: "none"}[q]
}

// Type names the value in a command's help.
func (Quoting) Type() string { return "STYLE" }

// Set reads "double" or "none".
func (q *Quoting) Set(text string) error {
	quoting, known := map[string]Quoting{"double": DoubleQuotes, "none": NoQuotes}[strings.ToLower(text)]
	if !known {
		return errors.New("want double or none")
	}
	*q = quoting
	return nil
}

// Names is a list of columns, written as one row of CSV. It is a flag's value.
type Names string

// Split returns the names without the spaces around them, or nil if the list is empty or malformed.
func (n Names) Split() []string {
	s := splitter{text: bufio.NewReader(strings.NewReader(string(n))), separator: ","}
	r, err := s.next()
	if err != nil || trim(r.cells) == 0 {
		return nil
	}
	return r.cells
}

func (n Names) String() string { return string(n) }

// Type names the value in a command's help.
func (Names) Type() string { return "NAMES" }

// Set reads a list that has at least one name.
func (n *Names) Set(text string) error {
	*n = Names(text)
	if n.Split() == nil {
		return errors.New(`want names with commas between them, such as id,name,"size, in kg"`)
	}
	return nil
}
