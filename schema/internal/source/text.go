package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a text file, with no line ending or trailing space on its lines.
type File struct {
	Name  string
	Lines []string
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadFile reads a file of at most limit bytes. It returns an error when the file cannot be read,
// and a nil File when it has reported a problem with the content.
func (r *Report) ReadFile(path string, limit int) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		r.Addf(Start(path), "the file is larger than the limit of %d MiB", limit>>20)
		return nil, nil
	}
	return r.Text(path, data), nil
}

// Text reads UTF-8, or the UTF-16 that a byte order mark announces. It reports the first character
// that has no place in a text file, and then returns nil.
func (r *Report) Text(name string, data []byte) *File {
	text, _, err := transform.String(encoding.BOMOverride(encoding.UTF8.NewDecoder()), string(data))
	if err != nil {
		r.Addf(Start(name), "%v; save the file as UTF-8", err)
		return nil
	}
	file := &File{name, strings.Split(lineEndings.Replace(text), "\n")}
	for i, line := range file.Lines {
		col := 0
		for _, c := range line {
			col++
			if why := whyInvalid(c); why != "" {
				r.Addf(Pos{name, i + 1, col}, "%s", why)
				return nil
			}
		}
		file.Lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return file
}

func whyInvalid(c rune) string {
	switch {
	case c == unicode.ReplacementChar, c == 0:
		return "this is not UTF-8 text; save the file as UTF-8"
	case c != '\t' && !Printable(c):
		return fmt.Sprintf("invisible character %U; delete it", c)
	}
	return ""
}

// Printable reports whether c may appear in a line of YAML or of Go. It leaves out control characters,
// line separators, the byte order mark and what stands for bytes that were not text.
func Printable(c rune) bool {
	switch c {
	case 0x2028, 0x2029, 0xFEFF, unicode.ReplacementChar, 0xFFFE, 0xFFFF:
		return false
	}
	return !unicode.IsControl(c)
}

// commentAbove returns the comment lines that touch the top of a line, provided that only indentation
// and list dashes come before col.
func (f *File) commentAbove(line, col int) []string {
	if line < 2 || line > len(f.Lines) || col > 200 {
		return nil
	}
	if own := f.Lines[line-1]; strings.Trim(own[:min(max(col-1, 0), len(own))], " -") != "" {
		return nil
	}
	first := line - 1
	for first > 0 && strings.HasPrefix(strings.TrimSpace(f.Lines[first-1]), "#") {
		first--
	}
	var comment []string
	for _, text := range f.Lines[first : line-1] {
		text = strings.TrimLeft(strings.TrimSpace(text), "#")
		comment = append(comment, strings.ReplaceAll(strings.TrimPrefix(text, " "), "\t", " "))
	}
	return comment
}
