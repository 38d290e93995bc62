package hashes

import (
	"embed"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Lua holds this package's scripts, and the modules that work on any HASH of this form.
//
//go:embed lua
var Lua embed.FS

var library = wire.Library{Lua, counter.Lua, items.Lua, store.Lua}

// Each file describes its script's arguments and reply.
var (
	getScript       = library.ReadScript("get")
	timeLeftScript  = library.ReadScript("time_left")
	countScript     = library.ReadScript("count")
	putScript       = library.Script("put")
	putShortScript  = library.Script("put_short")
	swapScript      = library.Script("swap")
	deleteScript    = library.Script("delete")
	addScript       = library.Script("add")
	addNumberScript = library.Script("add_number")
	pushScript      = library.Script("push")
	touchScript     = library.Script("touch")
	purgeScript     = library.Script("purge")

	deleteIfEmptyScript = library.Script("delete_if_empty")
)
