// Package index reads JSON Lines files of Debian's packages, for the example and for the benchmark.
//
// The lines of sample.jsonl are made from the package index of Debian 12 (https://www.debian.org).
// None of them is among those that the codebook was learnt from.
package index

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shardgen/shardgen/examples/packages/debian"
)

//go:embed sample.jsonl
var sample string

// maxLine is more bytes than any package that fits the schema needs.
const maxLine = 4 << 20

// A Document is one line of a file.
type Document struct {
	Name    string
	Package debian.Package
	JSON    []byte // the line, without the space around it
}

// Read returns the documents of a file in their order, or those of the sample if path is empty.
// They all fit the schema, and their names differ.
func Read(path string) ([]Document, error) {
	if path == "" {
		return parse(strings.NewReader(sample), "sample.jsonl")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return parse(f, path)
	}
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parse(unzipped, path)
}

func parse(r io.Reader, file string) ([]Document, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	var documents []Document
	lineOf := map[string]int{}
	number := 1
	for ; lines.Scan() && lines.Err() == nil; number++ { // A failed read leaves a part of a line.
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		d, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, number, err)
		}
		if first, ok := lineOf[d.Name]; ok {
			return nil, fmt.Errorf("%s:%d: %q is on line %d too: remove one of the lines", file, number, d.Name, first)
		}
		lineOf[d.Name] = number
		documents = append(documents, d)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: reading from line %d on: %w", file, number, err)
	}
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s: the file has no packages", file)
	}
	return documents, nil
}

func parseLine(line []byte) (Document, error) {
	if !utf8.Valid(line) {
		return Document{}, errors.New("the line is not UTF-8: save the file as UTF-8")
	}
	// The name is decoded apart: a struct that embedded a Package would inherit its UnmarshalJSON, and get no name.
	var key struct {
		Name string `json:"name"`
	}
	if err := json.Unmarshal(line, &key); err != nil {
		return Document{}, fmt.Errorf("%w; write one object a line, with its name as text", err)
	}
	if key.Name == "" {
		return Document{}, errors.New(`the object has no "name"`)
	}
	d := Document{Name: key.Name, JSON: bytes.Clone(line)}
	if err := d.Package.UnmarshalJSON(line); err != nil {
		return Document{}, err
	}
	_, err := d.Package.MarshalBinary()
	return d, err
}
