package redistest

import (
	"testing"

	"github.com/redis/go-redis/v9"
)

// The signatures in this file have no type of go-redis, even by way of a [Server]. A package that
// reaches such a type takes four seconds longer to compile.

// StartAddr is [Start] for a test that needs only the server's address.
func StartAddr(t testing.TB) string {
	t.Helper()
	return Start(t).Addr
}

// Info returns one field of a server's INFO, such as "rdb_changes_since_last_save" in "Persistence".
func Info(t testing.TB, addr, section, field string) string {
	t.Helper()
	rdb := redis.NewClient(&redis.Options{Addr: addr})
	defer rdb.Close()
	info := rdb.InfoMap(t.Context(), section)
	if err := info.Err(); err != nil {
		t.Fatal(err)
	}
	return info.Item(section, field)
}
