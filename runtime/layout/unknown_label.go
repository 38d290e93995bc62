package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// unknownLabel is an ErrOutOfRange. It looks for a near match only when it is printed, so that
// probing a large enum stays cheap.
type unknownLabel struct {
	dict   *Dictionary
	parent uint64 // 0 in a plain enum, and when text includes the parent's label
	text   string
}

func (d *Dictionary) noLabel(parent uint64, text string) error { return unknownLabel{d, parent, text} }

func (unknownLabel) Unwrap() error { return fault.ErrOutOfRange }

func (e unknownLabel) Error() string {
	d := e.dict
	message := fmt.Sprintf("%s has no label %.60q", d.name, e.text)
	if d.parent != nil && e.parent != 0 {
		message += fmt.Sprintf(" under %s %s", d.parent.name, d.parent.Text(e.parent))
	}
	if near := e.nearMatches(); len(near) > 0 {
		message += fmt.Sprintf("; did you mean %q?", slices.Min(near))
	}
	return message
}

// nearMatches returns the known labels that differ from the text only in case or surrounding space.
func (e unknownLabel) nearMatches() []string {
	var near []string
	typed := strings.TrimSpace(e.text)
	for parent, t := range e.dict.tables {
		head := ""
		if e.parent == 0 && e.dict.parent != nil {
			head = e.dict.parent.Text(parent) + "/"
		} else if parent != e.parent {
			continue
		}
		for i, label := range t.labels {
			if text := head + label; t.live(uint64(i+1)) && text != e.text && strings.EqualFold(text, typed) {
				near = append(near, text)
			}
		}
	}
	return near
}
