package buckets

import (
	"embed"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Lua has the modules that read a bucket, for the scripts of other engines too.
//
//go:embed lua
var Lua embed.FS

var library = wire.Library{Lua, counter.Lua, items.Lua, store.Lua}

// Each file describes its script's arguments and reply.
var (
	getScript      = library.ReadScript("get")
	timeLeftScript = library.ReadScript("time_left")
	countScript    = library.ReadScript("count")

	putScript    = library.Script("put")
	swapScript   = library.Script("swap")
	deleteScript = library.Script("delete")
	addScript    = library.Script("add")
	pushScript   = library.Script("push")
	touchScript  = library.Script("touch")

	markerScript        = library.Script("marker")
	replaceShardScript  = library.Script("replace_shard")
	purgeScript         = library.Script("purge")
	deleteIfEmptyScript = library.Script("delete_if_empty")
)
