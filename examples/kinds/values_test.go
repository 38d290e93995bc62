package kinds_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// A map finds a value by any key.
func ExampleProducts() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	products := must(kinds.OpenProducts(ctx, srv.Client(), kinds.ProductsV1))

	check(products.Set(ctx, "K-17", kinds.Product{Name: "Kettle", Cents: 2900}))
	fmt.Printf("%+v\n", must(products.Update(ctx, "K-17", func(p *kinds.Product) error {
		p.Cents -= 400
		return nil
	})))
	_, err := products.Get(ctx, "K-18")
	fmt.Println("missing:", errors.Is(err, shard.ErrNotFound))
	// Output:
	// {Cents:2500 Name:Kettle}
	// missing: true
}

// In a map with ttl, each entry has a deadline of its own.
func ExampleAttempts() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	attempts := must(kinds.OpenAttempts(ctx, srv.Client(), kinds.AttemptsV1))

	must(attempts.Incr(ctx, "ada", 1)) // starts the schema's 15 minutes
	must(attempts.Incr(ctx, "ada", 1)) // leaves them running
	check(attempts.SetFor(ctx, "bo", 1, 10*time.Millisecond))
	time.Sleep(50 * time.Millisecond)

	fmt.Println("ada:", must(attempts.Get(ctx, "ada")))
	fmt.Println("bo is there:", must(attempts.Has(ctx, "bo")))
	check(attempts.Maintain(ctx)) // frees what expired entries still take
	// Output:
	// ada: 2
	// bo is there: false
}

// A cache loads what it lacks, and evicts entries to stay within its memory.
func ExamplePages() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	pages := must(kinds.OpenPages(ctx, srv.Client(), kinds.PagesV1))

	render := func(_ context.Context, path string) (string, error) {
		fmt.Println("rendering", path)
		return "<h1>Kettles</h1>", nil
	}
	fmt.Println(must(pages.GetOrLoad(ctx, "/kettles", render)))
	fmt.Println(must(pages.GetOrLoad(ctx, "/kettles", render)))
	must(pages.Delete(ctx, "/kettles")) // after the page has changed
	must(pages.GetOrLoad(ctx, "/kettles", render))
	// Output:
	// rendering /kettles
	// <h1>Kettles</h1>
	// <h1>Kettles</h1>
	// rendering /kettles
}

// An array has a value for every id, which is zero until it is set.
func ExampleLevels() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	levels := must(kinds.OpenLevels(ctx, srv.Client(), kinds.LevelsV1))

	check(levels.Set(ctx, 7, 254))
	must(levels.Incr(ctx, 7, 1))
	_, err := levels.Incr(ctx, 7, 1)
	fmt.Println("256 is refused:", errors.Is(err, shard.ErrOutOfRange))
	fmt.Printf("%d\n", must(levels.GetMany(ctx, []uint32{6, 7, 8})))
	// Output:
	// 256 is refused: true
	// [0 255 0]
}

// A blob streams values of any size in and out.
func ExampleFiles() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	files := must(kinds.OpenFiles(ctx, srv.Client(), kinds.FilesV1))

	check(files.Put(ctx, "log.txt", strings.NewReader(strings.Repeat("a line\n", 100_000))))
	fmt.Println("copied:", must(files.CopyTo(ctx, "log.txt", io.Discard)))

	check(files.Put(ctx, "log.txt", strings.NewReader("rotated")))
	fmt.Printf("%s\n", must(files.Get(ctx, "log.txt")))
	// Output:
	// copied: 700000
	// rotated
}

// An object reads and writes only the properties that you name.
func ExampleUsers() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	users := must(kinds.OpenUsers(ctx, srv.Client(), kinds.UsersV1))

	check(users.Set(ctx, 1, kinds.User{Age: 36, Bio: "Writes programs"}))
	check(users.SetAge(ctx, 1, 37))
	fmt.Printf("%+v\n", must(users.Get(ctx, 1)))
	fmt.Printf("%+v\n", must(users.GetProperties(ctx, 1, kinds.UsersAge)))
	// Output:
	// {Age:37 Bio:Writes programs}
	// {Age:37 Bio:}
}
