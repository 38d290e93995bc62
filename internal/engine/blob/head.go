package blob

import (
	"context"
	"embed"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A head is a HASH. Its field "" holds the current version, as [version.String] writes it. Each other
// field is the id of a version that is being written or has been replaced, and holds the time until
// which its chunks must be left alone.

//go:embed lua
var lua embed.FS

var library = wire.Library{lua, store.Lua}

// Each file describes its script's arguments and reply.
var (
	currentScript = library.ReadScript("current")
	heldScript    = library.ReadScript("held")
	holdScript    = library.Script("hold")
	commitScript  = library.Script("commit")
	deleteScript  = library.Script("delete")
	releaseScript = library.Script("release")
	neededScript  = library.Script("needed")
)

// version describes one complete value.
type version struct {
	id       string
	deadline int64 // in Unix milliseconds, or 0
	size     int64
	payload  int64  // bytes of the value in each chunk but the last
	checksum uint64 // of the chunks' checksums
}

const versionFormat = "%s %d %d %d %x"

func (v version) String() string {
	return fmt.Sprintf(versionFormat, v.id, v.deadline, v.size, v.payload, v.checksum)
}

func (v version) chunks() int64 { return (v.size + v.payload - 1) / v.payload }

func parseVersion(key, text string) (v version, err error) {
	_, err = fmt.Sscanf(text, versionFormat, &v.id, &v.deadline, &v.size, &v.payload, &v.checksum)
	if err != nil || v.String() != text || v.size < 0 || v.size > sizeLimit || v.payload < 1 || v.payload > sizeLimit {
		return v, store.Damaged(key, "names no version")
	}
	return v, nil
}

// head is one blob's head key.
type head struct {
	store *store.Store
	gen   *store.Generation
	key   string
}

// script starts a script that writes, with the deadline and the grace period.
func (h head) script(s *wire.Script, args ...any) *wire.Command {
	return s.On(h.key, h.gen.Deadline, store.Milliseconds(h.store.Grace())).Add(args...)
}

func (h head) current(ctx context.Context) (version, error) {
	current := currentScript.On(h.key)
	if err := h.store.Run(ctx, h.key, current); err != nil {
		return version{}, err
	}
	if current.Nil() {
		return version{}, fault.ErrNotFound
	}
	return parseVersion(h.key, current.Text())
}
