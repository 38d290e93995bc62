package store

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// maxPartText bounds a text part, which is repeated in the name of every key.
const maxPartText = 1024

// Part is documented as shard.Part.
type Part struct {
	Text string
	Int  uint64
	Time time.Time
}

// period is the length of a time part, and how it is written in a key.
type period struct {
	format              string
	months, days, hours int
}

var periods = map[string]period{
	"hour":  {format: "2006-01-02T15", hours: 1},
	"day":   {format: time.DateOnly, days: 1},
	"month": {format: "2006-01", months: 1},
}

// start returns the start of the period that is n after the one that holds t.
func (p period) start(t time.Time, n int) time.Time {
	t = t.UTC()
	day := t.Day()
	hour := t.Hour() * p.hours
	if p.months > 0 {
		day = 1
	}
	return time.Date(t.Year(), t.Month()+time.Month(n*p.months), day+n*p.days, hour+n*p.hours, 0, 0, 0, time.UTC)
}

// timePart finds the part that is a time, or returns -1.
func timePart(l *layout.Layout) (int, period) {
	for i, part := range l.Partition {
		if p, ok := periods[part.Type]; ok {
			return i, p
		}
	}
	return -1, period{}
}

// partitionName writes the parts as they stand in keys.
func partitionName(l *layout.Layout, parts []Part) (string, error) {
	if len(parts) != len(l.Partition) || len(parts) == 0 {
		return "", fmt.Errorf("%w: a partition of this collection has %d parts, not %d", fault.ErrOutOfRange, len(l.Partition), len(parts))
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		text, err := formatPart(l.Partition[i], part)
		if err != nil {
			return "", err
		}
		texts[i] = text
	}
	return strings.Join(texts, ","), nil
}

func formatPart(declared layout.Part, part Part) (string, error) {
	if p, isTime := periods[declared.Type]; isTime {
		t := part.Time.UTC()
		if t.Year() < 1 || t.Year() > 9999 {
			return "", fmt.Errorf("%w: the partition's %s is not in the years 1 to 9999", fault.ErrOutOfRange, declared.Name)
		}
		return t.Format(p.format), nil
	}
	if len(part.Text) > maxPartText {
		return "", fmt.Errorf("%w: the partition's %s has %d bytes, and at most %d fit",
			fault.ErrOutOfRange, declared.Name, len(part.Text), maxPartText)
	}
	return keyspace.Escape(keytype.Of(declared.Type).Format(keytype.Key{Int: part.Int, Text: part.Text})), nil
}

// ParsePartition undoes the naming of a partition.
func ParsePartition(l *layout.Layout, name string) (parts []Part, err error) {
	texts := strings.Split(name, ",")
	if len(texts) != len(l.Partition) {
		return nil, fmt.Errorf("the partition %q has %d parts, not %d", name, len(texts), len(l.Partition))
	}
	parts = make([]Part, len(texts))
	for i, text := range texts {
		parts[i], err = parsePart(l.Partition[i], text)
		if err != nil {
			return nil, fmt.Errorf("the partition %q: %w", name, err)
		}
	}
	if again, _ := partitionName(l, parts); again != name {
		return nil, fmt.Errorf("the partition %q is not spelled as in a key", name)
	}
	return parts, nil
}

func parsePart(declared layout.Part, text string) (part Part, err error) {
	if p, isTime := periods[declared.Type]; isTime {
		part.Time, err = time.Parse(p.format, text)
		return part, err
	}
	switch t := keytype.Of(declared.Type); {
	case !t.IsInteger():
		part.Text, err = keyspace.Unescape(text)
	case t.Signed:
		var n int64
		n, err = strconv.ParseInt(text, 10, t.Bits)
		part.Int = uint64(n)
	default:
		part.Int, err = strconv.ParseUint(text, 10, t.Bits)
	}
	return part, err
}
