package explain

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// addCommands gives an entry of the current generation of a map or a set the commands that read and write it.
func (x *subject) addCommands(entry *Entry, section *store.Section, e store.Entry) {
	only := store.Always
	if kind.Of(x.Kind).Value == kind.NoValue {
		only = store.IfAbsent // as a set adds a member
	}
	read, write := keyed.NewTable(x.collection.Store).Commands(section, e, only)
	entry.Read = commandLine(read)
	entry.Write = commandLine(write)
}

// commandLine writes a command as redis-cli takes it.
func commandLine(c *wire.Command) string {
	words := c.Words()
	words[0] = strings.ToUpper(words[0])
	for i, word := range words {
		words[i] = quoted(word)
	}
	return strings.Join(words, " ")
}

func quoted(word string) string {
	var text strings.Builder
	for _, b := range []byte(word) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"'\`, b) >= 0 {
			fmt.Fprintf(&text, `\x%02x`, b)
		} else {
			text.WriteByte(b)
		}
	}
	if word != "" && text.Len() == len(word) {
		return word
	}
	return `"` + text.String() + `"`
}
