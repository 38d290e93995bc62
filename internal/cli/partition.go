package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// needOneStore refuses the whole of a partitioned collection.
func (s *server) needOneStore(c *dynamic.Collection) error {
	if c.Partitioned() {
		return wrongCall(s.cmd, fmt.Errorf("%s is partitioned: add --partition %s", c.Name, partitionExample(c.Spec.Layout)))
	}
	return nil
}

// partitionExample shows how --partition is written for a layout.
func partitionExample(l *layout.Layout) string {
	examples := map[string]string{"hour": "2026-12-25T14", "day": "2026-12-25", "month": "2026-12", "string": "TEXT"}
	parts := make([]string, len(l.Partition))
	for i, part := range l.Partition {
		parts[i] = part.Name + "=" + cmp.Or(examples[part.Type], "NUMBER")
	}
	return strings.Join(parts, ",")
}

// narrow applies --partition. If the flag is given once for each part, its values may hold commas.
func (s *server) narrow(c *dynamic.Collection) (*dynamic.Collection, error) {
	l := c.Spec.Layout
	given := s.partition
	switch {
	case given == nil:
		return c, nil
	case !c.Partitioned():
		return nil, wrongCall(s.cmd, fmt.Errorf("%s has no partitions: leave out --partition", c.Name))
	case len(given) != len(l.Partition):
		given = strings.Split(strings.Join(given, ","), ",")
	}
	texts := orderParts(l.Partition, given)
	parts, err := store.ParsePartition(l, strings.Join(texts, ","))
	if err != nil || len(given) != len(texts) || slices.Contains(texts, "") {
		return nil, wrongCall(s.cmd, fmt.Errorf("a partition of %s is written --partition %s", c.Name, partitionExample(l)))
	}
	return c.In(parts), nil
}

// orderParts returns the escaped text of each part. A given text goes to the part that it names, as in
// site=shop, or else to the part at its own position.
func orderParts(parts []layout.Part, given []string) []string {
	texts := make([]string, len(parts))
	for position, text := range given {
		name, value, hasName := strings.Cut(text, "=")
		named := slices.IndexFunc(parts, func(p layout.Part) bool { return strings.EqualFold(p.Name, name) })
		switch {
		case hasName && named >= 0:
			texts[named] = keyspace.Escape(value)
		case position < len(texts):
			texts[position] = keyspace.Escape(text)
		}
	}
	return texts
}
