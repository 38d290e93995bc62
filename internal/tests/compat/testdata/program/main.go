// This program is an application of the schemas in testdata/v1/app and testdata/shop. Several builds of it
// take turns on one store, so it may use only what the first release offers.
//
//	program ADDRESS write TURN     brings the store from the previous turn's contents to this turn's
//	program ADDRESS reshard TURN   moves all that can move to shards of another size
//	program ADDRESS check TURN     prints how the store differs from this turn's contents, and then fails
//	program ADDRESS serve          makes the calls on testdata/shop that its standard input asks for
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/shard"
)

// A collection knows what it holds after each turn. The first turn is 1.
type collection interface {
	write(ctx context.Context, turn int)
	check(ctx context.Context, turn int)
}

type resharder interface {
	Reshard(ctx context.Context, opts ...shard.MoveOption) error
}

// exitStatus becomes 1 at the first difference, and the remaining checks still run.
var exitStatus int

func main() {
	log.SetFlags(0)
	ctx := context.Background()
	if len(os.Args) == 3 && os.Args[2] == "serve" {
		serve(ctx, redis.NewClient(&redis.Options{Addr: os.Args[1]}))
		return
	}
	if len(os.Args) != 4 {
		log.Fatal("usage: program ADDRESS write|reshard|check TURN, or program ADDRESS serve")
	}
	store := open(ctx, redis.NewClient(&redis.Options{Addr: os.Args[1]}))
	turn := result(strconv.Atoi(os.Args[3]))

	switch action := os.Args[2]; action {
	case "write":
		for _, c := range store.collections {
			c.write(ctx, turn)
		}
	case "reshard":
		reshard(ctx, store.resharders, turn)
	case "check":
		for _, c := range store.collections {
			c.check(ctx, turn)
		}
	default:
		log.Fatalf("unknown action %q", action)
	}
	os.Exit(exitStatus)
}

// reshard moves the collections side by side, since each partitioned one waits a second for other clients.
func reshard(ctx context.Context, resharders []resharder, turn int) {
	// The number of shards goes up and down, and changes in every turn.
	capacity := shard.Capacity(200 + 10*int64(turn))
	shardSize := shard.ShardSize([]int64{1: 8, 2: 32, 3: 16, 4: 48}[turn])
	var moves sync.WaitGroup
	for _, r := range resharders {
		moves.Go(func() { must(r.Reshard(ctx, capacity, shardSize)) })
	}
	moves.Wait()
}

func expect[T any](subject string, got, want T) {
	if diff := cmp.Diff(want, got); diff != "" {
		fmt.Printf("%s differs (-want +got):\n%s", subject, diff)
		exitStatus = 1
	}
}

// must panics, since the stack says which operation failed.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func result[T any](value T, err error) T {
	must(err)
	return value
}
