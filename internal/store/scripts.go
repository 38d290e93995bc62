package store

import (
	"embed"

	"github.com/shardgen/shardgen/internal/wire"
)

// Lua holds this package's scripts, and the modules in lua/lib that engines use too.
//
//go:embed lua
var Lua embed.FS

var library = wire.Library{Lua}

// Each file describes its script's arguments and reply.
var (
	nowScript          = library.ReadScript("now")
	freeMemoryScript   = library.ReadScript("free_memory")
	swapManifestScript = library.Script("swap_manifest")
	indexScript        = library.Script("index_partition")
	indexPageScript    = library.ReadScript("index_page")

	addToDirectoryScript  = library.Script("directory_add")
	fillDirectoryScript   = library.Script("directory_fill")
	listDirectoryScript   = library.ReadScript("directory_list")
	freezeDirectoryScript = library.Script("directory_freeze")

	createScript      = library.Script("create_shard")
	compactScript     = library.Script("compact_shard")
	measureScript     = library.ReadScript("measure_shard")
	trySizeScript     = library.Script("try_size")
	peekScript        = library.ReadScript("peek_shard")
	nextTagScript     = library.ReadScript("next_tag")
	freezeScript      = library.Script("freeze_shard")
	buryScript        = library.Script("bury_shard")
	buryFrozenScript  = library.Script("bury_frozen_shard")
	emptyFrozenScript = library.Script("empty_frozen_shard")
	setAsideScript    = library.Script("set_aside")

	addMembersScript = library.Script("add_members")
	confirmScript    = library.ReadScript("confirm_key")
)
