package list

import (
	"embed"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var library = wire.Library{lua, store.Lua}

// A script's keys are the list's ends and the segment that the client expects to need, and for a push
// the segment beyond. Its arguments start with the deadline, the segment size, that segment's number and
// the side. It replies with the ends as they then are, and with items only if the client was right.
var (
	pushScript = library.Script("push")
	popScript  = library.Script("pop")
	dropScript = library.Script("drop")
	readScript = library.ReadScript("read")
)
