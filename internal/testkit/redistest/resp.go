package redistest

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A frame is one whole RESP2 or RESP3 value.
type frame struct {
	raw     []byte
	strings []string // its bulk strings in order: for a command, the arguments
}

func (f frame) isError() bool { return f.raw[0] == '-' || f.raw[0] == '!' }

// isPush reports whether the server sent the frame unasked.
func (f frame) isPush() bool { return f.raw[0] == '>' }

func readFrame(r *bufio.Reader) (frame, error) {
	var f frame
	for pending := 1; pending > 0; pending-- {
		children, err := f.readValue(r)
		if err != nil {
			return frame{}, err
		}
		pending += children
	}
	return f, nil
}

// readValue reads a scalar, or an aggregate's header and returns how many
// values follow it.
func (f *frame) readValue(r *bufio.Reader) (children int, err error) {
	line, err := r.ReadString('\n')
	if err != nil {
		return 0, err
	}
	f.raw = append(f.raw, line...)
	if !strings.Contains("$=!*~>%", line[:1]) {
		return 0, nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(line[1:]))
	switch {
	case err != nil:
		return 0, fmt.Errorf("bad RESP header %q", line)
	case n < 0:
		return 0, nil
	case line[0] == '%':
		return 2 * n, nil
	case strings.Contains("*~>", line[:1]):
		return n, nil
	}
	body := make([]byte, n+len("\r\n"))
	if _, err := io.ReadFull(r, body); err != nil {
		return 0, err
	}
	f.raw = append(f.raw, body...)
	f.strings = append(f.strings, string(body[:n]))
	return 0, nil
}
