package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// command writes a call of shardgen on the collection, fit for a shell.
func (s subject) command(name string, flags ...string) string {
	words := append([]string{"shardgen", name}, flags...)
	if s.place.Namespace != "" {
		words = append(words, "--namespace="+quote(s.place.Namespace))
	}
	if strings.HasPrefix(s.place.Prefix, "-") {
		return strings.Join(append(words, "--", quote(s.place.Prefix)), " ")
	}
	return strings.Join(slices.Insert(words, 2, quote(s.place.Prefix)), " ")
}

// quote makes a word safe for a shell.
func quote(word string) string {
	if keyspace.Escape(word) == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// partitionFlags are the flags that pick a store, which are none unless it is a partition.
func partitionFlags(st *store.Store) (flags []string) {
	escaped := strings.Split(st.Name.Partition(), ",")
	for i, part := range st.Spec.Layout.Partition {
		text, _ := keyspace.Unescape(escaped[i]) // The name is that of a valid partition.
		flags = append(flags, "--partition="+part.Name+"="+quote(text))
	}
	return flags
}

// reshard is the remedy of resharding only this store. A shardSize of 0 leaves that to the schema.
func (s subject) reshard(capacity, shardSize int64) string {
	flags := append([]string{fmt.Sprintf("--capacity=%d", capacity)}, s.partition...)
	if shardSize == 0 {
		return s.command("reshard", flags...)
	}
	return s.command("reshard", append(flags, fmt.Sprintf("--shard-size=%d", shardSize))...) +
		fmt.Sprintf("; and set shard_size: %d in the schema", shardSize)
}

// toBuckets is the remedy of moving the whole collection to buckets. A shardSize of 0 leaves that to the schema.
func (s subject) toBuckets(shardSize int64) string {
	flags := []string{"--storage=" + string(layout.Buckets)}
	settings := "storage: " + string(layout.Buckets)
	if shardSize != 0 {
		flags = append(flags, fmt.Sprintf("--shard-size=%d", shardSize))
		settings += fmt.Sprintf(" and shard_size: %d", shardSize)
	}
	return "build every program with a shardgen that has buckets, and set " + settings + " in the schema; then " + s.command("reshard", flags...)
}

func cannotReshard(k layout.Kind, capacity int64) string {
	return fmt.Sprintf("a %s cannot be resharded: fill a new collection with a capacity of %d", k, capacity)
}
