package main

import (
	"context"
	"fmt"

	"example.com/app/app"
)

// list pushes at both ends in each turn, after popping the front that the previous turn pushed.
type list struct{ jobs *app.Jobs }

func (l list) write(ctx context.Context, turn int) {
	if turn > 1 {
		expect("Jobs: PopFront", result(l.jobs.PopFront(ctx)), frontJob(turn-1))
	}
	must(l.jobs.PushFront(ctx, frontJob(turn)))
	must(l.jobs.PushBack(ctx, backJobs(turn)...))
}

func (l list) check(ctx context.Context, turn int) {
	want := []string{frontJob(turn)}
	for pushed := 1; pushed <= turn; pushed++ {
		want = append(want, backJobs(pushed)...)
	}
	expect("Jobs: All", collect(l.jobs.All(ctx)), want)
}

func frontJob(turn int) string { return fmt.Sprint("front ", turn) }

func backJobs(turn int) []string {
	return []string{fmt.Sprint("back ", turn), "", fmt.Sprint("last ", turn)}
}
