package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// These are the program's collections, by prefix.
var (
	reshardable    = []string{"things", "hits", "sessions", "accounts", "places", "numbers", "tags", "devices", "visitors", "active"}
	notReshardable = []string{"reach", "seen", "files", "drafts", "users", "scores", "words", "jobs"}
	partitioned    = []string{"visitors", "active", "reach"} // each gains a partition in every turn
)

// checkSharedStore lets each build write and reshard in turn, and every build read after each step.
// The first build also takes the last turn, as after a rollback.
func checkSharedStore(t *testing.T, builds []build) {
	server := redistest.Start(t)
	rdb := server.Client()
	writers := append(slices.Clone(builds), builds[0])
	for i, writer := range writers {
		turn := i + 1
		step := func(action string) map[string]manifest {
			t.Helper()
			if _, err := writer.act(t.Context(), server, action, turn); err != nil {
				t.Fatalf("%s cannot %s: %v", writer.name, action, err)
			}
			for _, reader := range builds {
				if _, err := reader.act(t.Context(), server, "check", turn); err != nil {
					t.Fatalf("after a %s by %s, %s misreads the store: %v", action, writer.name, reader.name, err)
				}
			}
			manifests := readManifests(t, rdb)
			same(t, len(manifests), len(reshardable)+len(notReshardable)+turn*len(partitioned))
			wantNone(t, fmt.Sprintf("after a %s by %s", action, writer.name), otherFormats(manifests))
			return manifests
		}
		before := step("write")
		after := step("reshard")
		wantNone(t, writer.name+" did not move", unmoved(before, after))
	}

	// The checks can fail: held to the contents of an earlier turn, every collection differs.
	report, err := builds[0].act(t.Context(), server, "check", len(writers)-1)
	for _, prefix := range slices.Concat(reshardable, notReshardable) {
		if err == nil || !strings.Contains("\n"+strings.ToLower(string(report)), "\n"+prefix+": ") {
			t.Errorf("the program does not notice wrong contents in %s: %v", prefix, err)
		}
	}
}

func (b build) act(ctx context.Context, server *redistest.Server, action string, turn int) ([]byte, error) {
	return gotest.Output(exec.CommandContext(ctx, b.binary, server.Addr, action, strconv.Itoa(turn)))
}

// A manifest is read here with none of the runtime's code.
type manifest struct {
	Format  int
	Current struct{ Tag, Form string }
	From    *struct{}
}

// readManifests returns those of the collections and of their partitions, by key.
func readManifests(t *testing.T, rdb *redis.Client) map[string]manifest {
	t.Helper()
	manifests := map[string]manifest{}
	for _, key := range got(rdb.Keys(t.Context(), "*:meta:manifest").Result()).in(t) {
		var m manifest
		must(t, json.Unmarshal(got(rdb.Get(t.Context(), key).Bytes()).in(t), &m))
		manifests[key] = m
	}
	return manifests
}

// otherFormats lists the manifests that the first release would refuse.
func otherFormats(manifests map[string]manifest) []string {
	var problems []string
	for key, m := range manifests {
		if m.Format != 1 {
			problems = append(problems, fmt.Sprintf("%s has format %d, want 1", key, m.Format))
		}
	}
	return problems
}

// unmoved lists the manifests that a reshard should have given a new generation of shards, and did not.
func unmoved(before, after map[string]manifest) []string {
	var keys []string
	for key, m := range after {
		prefix, rest, _ := strings.Cut(key, ":")
		// A partitioned collection's shards belong to its partitions.
		hasShards := !slices.Contains(partitioned, prefix) || rest != ":meta:manifest"
		if hasShards && slices.Contains(reshardable, prefix) && m.Current == before[key].Current {
			keys = append(keys, key)
		}
	}
	return keys
}
