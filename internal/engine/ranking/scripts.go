package ranking

import (
	"embed"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var library = wire.Library{lua, store.Lua}

// Each file describes its script's arguments and reply.
var (
	offerScript   = library.Script("offer")
	correctScript = library.Script("correct")
	resetScript   = library.Script("reset")
	extendScript  = library.Script("extend")
	finishScript  = library.Script("finish")
	listScript    = library.ReadScript("list")
)
