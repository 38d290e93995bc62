package codebook

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// MaxFile is more bytes than the file of any codebook needs.
const MaxFile = 8 << 20

const (
	meanSetting = "mean:"
	maxMean     = 1 << 20
)

// File is what the file of a codebook holds: a line with the mean, and then a line for each phrase, quoted as in Go.
// Blank lines and lines that start with # mean nothing.
type File struct {
	Book *Book
	Mean int64 // as in [layout.Codebook]; 0 if it is not known
}

// LineError says what is wrong with a line of a file.
type LineError struct {
	Line   int // from 1
	Reason string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse reads the text of a file. Its error is a [LineError].
func Parse(text string) (File, error) {
	var f File
	var phrases []string
	var lineOf []int // by phrase
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		var err error
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, meanSetting):
			f.Mean, err = parseMean(line)
		default:
			var phrase string
			phrase, err = parsePhrase(line)
			phrases = append(phrases, phrase)
			lineOf = append(lineOf, number)
		}
		if err != nil {
			return File{}, &LineError{number, err.Error()}
		}
		if len(phrases) > MaxPhrases {
			break
		}
	}
	if len(phrases) == 0 {
		return File{}, &LineError{1, "the codebook has no phrases"}
	}
	var err error
	f.Book, err = New(phrases)
	if bad, ok := errors.AsType[*phraseError](err); ok {
		return File{}, &LineError{lineOf[bad.index], bad.reason}
	}
	return f, err
}

func parseMean(line string) (int64, error) {
	digits := strings.TrimSpace(strings.TrimPrefix(line, meanSetting))
	mean, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || mean < 0 || mean > maxMean {
		return 0, fmt.Errorf("the mean must be a whole number from 0 to %d", maxMean)
	}
	return mean, nil
}

func parsePhrase(line string) (string, error) {
	phrase, err := strconv.Unquote(line)
	if err != nil || line[0] != '"' {
		return "", errors.New("this is not a phrase in double quotes")
	}
	return phrase, nil
}

var fileLine = regexp.MustCompile(`(?m)\A\s*\z|^` + meanSetting + `|^"(\\.|[^"\\\n])+"\s*$`)

// MayBeFile reports whether some bytes are blank, or have a line of a codebook's file, as a damaged one would.
func MayBeFile(content []byte) bool { return fileLine.Match(content) }

// furtherEscapes lets the text stand in a raw string of Go, and keeps it from looking like a file that was misread.
var furtherEscapes = strings.NewReplacer("`", `\x60`, "\ufffd", `\ufffd`)

// Text returns the file's text. It is printable UTF-8 without a backquote, whatever the phrases hold.
func (f File) Text() string {
	text := fmt.Appendf(nil, "%s %d\n", meanSetting, f.Mean)
	for _, phrase := range f.Book.phrases {
		text = strconv.AppendQuote(text, phrase)
		text = append(text, '\n')
	}
	return furtherEscapes.Replace(string(text))
}

// Hash changes with the mean, with any phrase, and with their order. It does not depend on how they are spelled.
func (f File) Hash() string {
	all := binary.AppendUvarint(nil, uint64(f.Mean))
	for _, phrase := range f.Book.phrases {
		all = binary.AppendUvarint(all, uint64(len(phrase)))
		all = append(all, phrase...)
	}
	sum := sha256.Sum256(all)
	return hex.EncodeToString(sum[:16])
}

// Codebook returns the file as a layout holds it.
func (f File) Codebook() *layout.Codebook {
	return &layout.Codebook{Hash: f.Hash(), Mean: f.Mean, Text: f.Text()}
}

// ParseChecked is like [Parse] for a text that must have some hash.
func ParseChecked(text, hash string) (File, error) {
	f, err := Parse(text)
	if err == nil && f.Hash() != hash {
		return File{}, errors.New("the text does not have the codebook's hash")
	}
	return f, err
}
