package adopt

import (
	"context"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// openKeys returns the source for a pattern that has a mark for the key.
func (j *Job) openKeys(ctx context.Context) (source.Keys, error) {
	switch {
	case j.appends():
		return nil, j.wrongSource("keys, which have no order,", "name one LIST")
	case j.pattern.Related && j.entryType.Record == nil:
		return nil, j.wrongSource("related keys", "use an object, a map or an array")
	}
	if !j.Force {
		if err := j.reader.CheckMatches(ctx, j.pattern); err != nil {
			return nil, j.withForceAdvice(err)
		}
	}
	return j.reader.Keys(ctx, j.pattern)
}

// openSingle returns the source that is one Redis key.
func (j *Job) openSingle(ctx context.Context) (source.Source, error) {
	s, err := j.reader.Single(ctx, j.pattern.Prefix())
	if err != nil || s.Type == source.None && j.Force {
		return s, err
	}
	if err := s.Check(); err != nil {
		return nil, j.withForceAdvice(err)
	}
	return s, j.checkSuits(s)
}

// checkSuits refuses a key that cannot go into the collection.
func (j *Job) checkSuits(s source.Single) error {
	what := fmt.Sprintf("the %s %q", s.Type, s.Name)
	record := j.entryType.Record
	switch {
	case s.Type == source.String && j.holdsBytes():
		return nil
	case s.Type == source.List && !j.appends():
		return j.wrongSource(what, "use a list")
	case s.Type != source.List && j.appends():
		return j.wrongSource(what, "name a LIST")
	case (s.Type == source.Set || s.Type == source.String) && !j.keysOnly() && !j.holdsFlags():
		return j.wrongSource(what, "use a set or a bitmap, or for a key each write a pattern with a *")
	case s.Type == source.String && !j.entryType.Key.IsInteger():
		return fmt.Errorf("%w: %q is read as a bitmap, which needs a collection with integer keys", source.ErrWrongSource, s.Name)
	case s.Type == source.ZSet && !j.keysOnly() && (record == nil || len(record.Fields) > 1):
		return j.wrongSource(what, "use a ranking, or a value that is one number")
	}
	return nil
}

func (j *Job) wrongSource(what, advice string) error {
	return fmt.Errorf("%w: %s cannot go into a collection of the kind %s; %s", source.ErrWrongSource, what, j.entryType.Kind, advice)
}

// owns reports whether a key belongs to the collection, which may have the same prefix as the source.
func (j *Job) owns(name string) bool {
	if !strings.HasPrefix(name, j.name.String()) {
		return false
	}
	partition, tag, _, ok := j.name.Split(name)
	if !ok || !store.IsTag(tag) {
		return false
	}
	if partition == "" {
		return true
	}
	_, err := store.ParsePartition(j.spec.Layout, partition)
	return err == nil
}
