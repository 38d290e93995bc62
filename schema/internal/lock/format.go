package lock

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/format/feature"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// Format is the format in which l is written: the lowest that its content needs, but never lower than
// the format in which it was read. [model.Format] describes each format.
func (l *Lock) Format() model.Format { return max(l.formatRead, l.formatNeeded()) }

// Raise makes l have at least that format, for a reason that its content does not show.
func (l *Lock) Raise(format model.Format) { l.formatRead = max(l.formatRead, format) }

// formatNeeded is the lowest format for every storage and layout that the lock holds.
func (l *Lock) formatNeeded() model.Format {
	for _, c := range l.Collections {
		if c.Storage != "" {
			return model.FormatExtended
		}
		for _, v := range c.Versions {
			if len(feature.Of(v.Layout)) > 0 {
				return model.FormatExtended
			}
		}
	}
	return model.FormatOriginal
}

// declaredFormat returns the number under the key format, and its position. The number is 0 if there is
// none. No other key is read, because a later format may give any of them another meaning.
func declaredFormat(root *source.Node) (model.Format, source.Pos) {
	for _, pair := range root.Pairs("a lock") {
		if pair.Key.Text != "format" {
			continue
		}
		if n, err := strconv.Atoi(pair.Value.Text); err == nil {
			return model.Format(n), pair.Value.Pos
		}
	}
	return 0, source.Pos{}
}

// reportUnreadable reports a problem with the content of a lock. The original format is closed, so a
// problem there is damage. A later release may add to any other format.
func reportUnreadable(report *source.Report, format model.Format, problem source.Problem) {
	if format <= model.FormatOriginal {
		report.Addf(problem.Pos, "the lock is damaged (%s); restore it from version control", problem.Message)
		return
	}
	report.Addf(problem.Pos, "the lock is damaged or uses a later feature (%s); upgrade shardgen, or restore the lock from version control", problem.Message)
}
