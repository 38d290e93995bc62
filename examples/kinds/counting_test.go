package kinds_test

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// A set knows its members exactly, and can list and forget them.
func ExampleSubscribers() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	subscribers := must(kinds.OpenSubscribers(ctx, srv.Client(), kinds.SubscribersV1))

	fmt.Println("new:", must(subscribers.AddMany(ctx, []uint64{7, 12, 7})))
	must(subscribers.Remove(ctx, 7))
	for id, err := range subscribers.All(ctx) {
		check(err)
		fmt.Println("left:", id)
	}
	// Output:
	// new: [true true false]
	// left: 12
}

// The partitions of a bitmap combine like sets.
func ExampleActive() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	active := must(kinds.OpenActive(ctx, srv.Client(), kinds.ActiveV1))

	day := time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)
	monday, tuesday := active.In(day), active.In(day.AddDate(0, 0, 1))
	check(monday.Set(ctx, 7, true))
	check(monday.Set(ctx, 12, true))
	check(tuesday.Set(ctx, 12, true))
	fmt.Println("either day:", must(active.Union(monday, tuesday).Len(ctx)))
	fmt.Println("both days:", must(active.Intersect(monday, tuesday).Len(ctx)))
	// Output:
	// either day: 2
	// both days: 1
}

// A unique counts keys by their hashes, and tells which are new.
func ExampleVisitors() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	visitors := must(kinds.OpenVisitors(ctx, srv.Client(), kinds.VisitorsV1))

	now := time.Now()
	shop := visitors.In("shop", now)
	fmt.Println("new:", must(shop.AddMany(ctx, []string{"ada", "bo", "ada"})))
	fmt.Println("shop:", must(shop.Len(ctx)))
	fmt.Println("blog:", must(visitors.In("blog", now).Len(ctx)))
	// Output:
	// new: [true true false]
	// shop: 2
	// blog: 0
}

// A Bloom filter is certain only of what it has not seen.
func ExampleCrawled() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	crawled := must(kinds.OpenCrawled(ctx, srv.Client(), kinds.CrawledV1))

	must(crawled.Add(ctx, "/about"))
	fmt.Println(must(crawled.HasMany(ctx, []string{"/about", "/prices"})))
	// Output:
	// [true false]
}

// An hll estimates how many keys differ, also over several partitions.
func ExampleSearches() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	searches := must(kinds.OpenSearches(ctx, srv.Client(), kinds.SearchesV1))

	english, french := searches.In("en"), searches.In("fr")
	check(english.AddMany(ctx, []string{"hotel", "taxi", "hotel"}))
	check(french.AddMany(ctx, []string{"gare", "taxi"}))
	fmt.Println("English:", must(english.Len(ctx)))
	fmt.Println("in all:", must(searches.Union(english, french).Len(ctx)))
	// Output:
	// English: 2
	// in all: 3
}
