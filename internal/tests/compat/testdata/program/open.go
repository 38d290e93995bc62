package main

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"example.com/app/app"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A store is every collection of the schema.
type store struct {
	collections []collection
	resharders  []resharder
}

func open(ctx context.Context, rdb *redis.Client) store {
	things := result(app.OpenThings(ctx, rdb, app.ThingsV1))
	hits := result(app.OpenHits(ctx, rdb, app.HitsV1))
	expiring := result(app.OpenSessions(ctx, rdb, app.SessionsV1))
	accounts := result(app.OpenAccounts(ctx, rdb, app.AccountsV2))
	places := result(app.OpenPlaces(ctx, rdb, app.PlacesV2))
	numbers := result(app.OpenNumbers(ctx, rdb, app.NumbersV1))
	tags := result(app.OpenTags(ctx, rdb, app.TagsV1))
	devices := result(app.OpenDevices(ctx, rdb, app.DevicesV1))
	visitors := result(app.OpenVisitors(ctx, rdb, app.VisitorsV1))
	active := result(app.OpenActive(ctx, rdb, app.ActiveV1))
	return store{
		resharders: []resharder{things, hits, expiring, accounts, places, numbers, tags, devices, visitors, active},
		collections: []collection{
			mapOf("Things", things, signed[int64], thing),
			mapOf("Hits", hits, text, number[uint16]),
			sessions{mapOf("Sessions", expiring, identifier, number[uint32]), expiring},
			mapOf("Accounts", accounts, number[uint32], account),
			mapOf("Places", places, number[uint32], place),
			set[int64]{"Numbers", signed[int64], numbers},
			set[string]{"Tags", text, tags},
			set[uuid.UUID]{"Devices", identifier, devices},
			unique(visitors),
			hll(result(app.OpenReach(ctx, rdb, app.ReachV1))),
			bitmap(active),
			bloom{result(app.OpenSeen(ctx, rdb, app.SeenV1))},
			blobOf("Files", result(app.OpenFiles(ctx, rdb, app.FilesV1)), text),
			blobOf("Drafts", result(app.OpenDrafts(ctx, rdb, app.DraftsV1)), number[uint32]),
			object(result(app.OpenUsers(ctx, rdb, app.UsersV1))),
			rankingOf("Scores", result(app.OpenScores(ctx, rdb, app.ScoresV1)), signed[int32]),
			rankingOf("Words", result(app.OpenWords(ctx, rdb, app.WordsV1)), text),
			list{result(app.OpenJobs(ctx, rdb, app.JobsV1))},
		},
	}
}

// A mapRepository is a generated map or array.
type mapRepository[K comparable, V any] interface {
	Set(ctx context.Context, key K, value V) error
	Get(ctx context.Context, key K) (V, error)
	Delete(ctx context.Context, key K) (bool, error)
	All(ctx context.Context) iter.Seq2[shard.Entry[K, V], error]
}

func mapOf[K comparable, V any](name string, r mapRepository[K, V], key func(int) K, value func(int) V) table[K, V] {
	return table[K, V]{name: name, key: key, value: value, set: r.Set, get: r.Get, delete: r.Delete, all: r.All}
}

type blobRepository[K comparable] interface {
	Put(ctx context.Context, key K, src io.Reader) error
	Get(ctx context.Context, key K) ([]byte, error)
	Delete(ctx context.Context, key K) (bool, error)
}

func blobOf[K comparable](name string, r blobRepository[K], key func(int) K) collection {
	put := func(ctx context.Context, key K, content []byte) error {
		return r.Put(ctx, key, bytes.NewReader(content))
	}
	return table[K, []byte]{name: name, key: key, value: file, set: put, get: r.Get, delete: r.Delete}
}

func object(r *app.Users) collection {
	return table[uuid.UUID, app.User]{name: "Users", key: identifier, value: user, set: r.Set, get: r.Get, delete: r.Delete}
}

type rankingRepository[K comparable] interface {
	Set(ctx context.Context, key K, score int64) error
	Score(ctx context.Context, key K) (int64, error)
	Remove(ctx context.Context, key K) (bool, error)
	Top(ctx context.Context, n int) ([]shard.Entry[K, int64], error)
	All(ctx context.Context) iter.Seq2[shard.Entry[K, int64], error]
}

func rankingOf[K comparable](name string, r rankingRepository[K], key func(int) K) collection {
	scores := table[K, int64]{name: name, key: key, value: signed[int64], set: r.Set, get: r.Score, delete: r.Remove, all: r.All}
	return ranking[K]{scores, r.Top}
}
