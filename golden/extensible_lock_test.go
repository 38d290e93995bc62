package golden

import (
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// The builds in this file come from a lock that lacks the newer build's fields, as on another branch.

func (b builds) testRivalField(t *testing.T) {
	slow.Test(t)
	rival := b.olderApp.branch(t)
	rival.edit(schemaFile, "# more of Person", "nickname: {type: string, max: 200}")
	rival.edit(schemaFile, "# more of Gauge", "peak: int12")
	rival.generate()
	binary := rival.build()

	b.eachPersonMap(t, func(t *testing.T, d deployment, m personMap) {
		d.newer.want(`set 1 {"Motto":"hello"}`, "done")
		before := changes(t, d.addr)
		startService(t, binary, d.addr).on(m.name).wantLike(`set 1 {"Nickname":"Annie"}`, `^ErrLayoutMismatch.*(motto.*nickname|nickname.*motto)`)
		wantSame(t, "the server's count of writes", before, changes(t, d.addr))
		d.newer.want("get 1", asNewer(0, "", "", "hello", 0))
	})
	t.Run("of another type", func(t *testing.T) {
		d := b.deploy(t)
		startService(t, binary, d.addr).want(`Gauges set 1 {"Peak":-1}`, "done")
		d.newer.wantLike("Gauges get 1", `^ErrLayoutMismatch.*peak.* int12 in the store and uint12 in this program`)
		d.older.want("Gauges get 1", "{Level:0}")
	})
}

func (b builds) testVersion2(t *testing.T) {
	slow.Test(t)
	fromOlder := b.olderApp.atVersion2(t).build()
	fromNewer := b.newerApp.atVersion2(t).build()
	b.eachPersonMap(t, func(t *testing.T, d deployment, m personMap) {
		stale := startService(t, fromOlder, d.addr).on(m.name)
		d.older.want(`set 1 {"Name":"Ann"}`, "done")
		stale.want("get 1", asOlder(0, "Ann", "")) // It opens the store before that has an added field.
		d.newer.want(`update 1 {"Motto":"hello","Stars":5}`, asNewer(0, "Ann", "", "hello", 5))

		before := changes(t, d.addr)
		stale.wantLike("migrate", `^ErrLayoutMismatch.*added the field \\"motto\\"`)
		wantSame(t, "the server's count of writes", before, changes(t, d.addr))

		stale.want(`update 1 {"Logins":255}`, asOlder(255, "Ann", ""))
		stale.wantLike(`update 1 {"Logins":256}`, "^ErrMigrationPending")
		stale.want("reshard 10000 buckets", "v1 on buckets")
		d.newer.want("get 1", asNewer(255, "Ann", "", "hello", 5))

		// No conversion to its own layout can hold a name past its max.
		d.newer.want(`set 2 {"Name":"Annabelle","Stars":1}`, "done")
		stale.wantLike(`update 2 {"Logins":1}`, "^ErrOutOfRange")

		fresh := startService(t, fromNewer, d.addr).on(m.name)
		fresh.want(`update 1 {"Stars":6}`, asNewer(255, "Ann", "", "hello", 6))
		d.newer.want("get 1", asNewer(255, "Ann", "", "hello", 6))
		fresh.want("migrate", "v2 on buckets")
		fresh.want(`update 1 {"Logins":256}`, asNewer(256, "Ann", "", "hello", 6))
		fresh.want("get 2", asNewer(0, "Annabelle", "", "", 1))
		for _, shutOut := range []service{d.older, d.newer, stale} {
			shutOut.wantLike("get 1", "^ErrLayoutMismatch")
		}
	})
}
