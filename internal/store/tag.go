package store

import (
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
)

// IsTag reports whether a part of a key has the form of a generation's tag, or is [keyspace.Meta].
func IsTag(text string) bool {
	return text == keyspace.Meta || len(text) == tagLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}
