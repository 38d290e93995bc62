package ranges

import (
	"embed"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var library = wire.Library{lua, counter.Lua}

// Each file describes its script's arguments and reply. The first argument is always the marker's offset.
var (
	putScript       = library.Script("put")
	swapScript      = library.Script("swap")
	deleteScript    = library.Script("delete")
	addScript       = library.Script("add")
	putFieldScript  = library.Script("put_field")
	bitfieldScript  = library.Script("bitfield")
	setBitsScript   = library.Script("set_bits")
	countBitsScript = library.ReadScript("count_bits")
)
