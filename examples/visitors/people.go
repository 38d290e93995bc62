package main

import (
	"iter"
	"math/rand/v2"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/examples/visitors/traffic"
)

// pageViews returns the visitor of each view. Each of n visitors makes one to three.
func pageViews(n int) (views []uuid.UUID) {
	source := rand.NewChaCha8([32]byte{})
	for i := range n {
		id := uuid.Must(uuid.NewRandomFromReader(source))
		for range 1 + i%3 {
			views = append(views, id)
		}
	}
	rand.New(source).Shuffle(len(views), func(i, j int) { views[i], views[j] = views[j], views[i] })
	return views
}

// signIns yields the users who signed in some days ago. One in ten is a regular.
func signIns(users, ago int) iter.Seq2[traffic.UserID, bool] {
	return func(yield func(traffic.UserID, bool) bool) {
		random := rand.New(rand.NewPCG(1, uint64(ago)))
		for id := range traffic.UserID(users) {
			chance := 0.05
			if id%10 == 0 {
				chance = 0.9
			}
			if random.Float64() < chance && !yield(id, true) {
				return
			}
		}
	}
}
