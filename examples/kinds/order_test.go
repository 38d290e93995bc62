package kinds_test

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// A ranking lists its best and its worst. Of equal scores the lesser key is first, at both ends.
func ExampleScores() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	scores := must(kinds.OpenScores(ctx, srv.Client(), kinds.ScoresV1))

	check(scores.Set(ctx, "cy", 70))
	check(scores.Set(ctx, "bo", 70))
	must(scores.Incr(ctx, "ada", 90))
	fmt.Println("top:", must(scores.Top(ctx, 3)))
	fmt.Println("bottom:", must(scores.Bottom(ctx, 2)))
	// Output:
	// top: [{ada 90} {bo 70} {cy 70}]
	// bottom: [{bo 70} {cy 70}]
}

// A list is pushed and popped at either end.
func ExampleJobs() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	jobs := must(kinds.OpenJobs(ctx, srv.Client(), kinds.JobsV1))

	check(jobs.PushBack(ctx, "resize", "publish"))
	check(jobs.PushFront(ctx, "scan"))

	waiting, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	fmt.Println(must(jobs.WaitPopFront(waiting)))
	fmt.Println(must(jobs.PopFrontMany(ctx, 10)))
	// Output:
	// scan
	// [resize publish]
}
