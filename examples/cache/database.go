package main

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shardgen/shardgen/examples/cache/shop"
)

const (
	productCount = 2000
	queryTime    = 10 * time.Millisecond
)

// A database is slow, and makes its products up.
type database struct {
	queries atomic.Int64

	mu     sync.Mutex
	prices map[shop.ProductID]uint32 // those that have been changed
}

func newDatabase() *database { return &database{prices: map[shop.ProductID]uint32{}} }

// product is the cache's loader.
func (db *database) product(ctx context.Context, id shop.ProductID) (shop.Product, error) {
	db.queries.Add(1)
	select {
	case <-time.After(queryTime):
	case <-ctx.Done():
		return shop.Product{}, ctx.Err()
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	cents, changed := db.prices[id]
	if !changed {
		cents = 999 + 100*uint32(id%50)
	}
	return shop.Product{
		Cents:       cents,
		Name:        fmt.Sprint("Kettle no. ", id),
		Description: fmt.Sprintf("Boils %d.%d litres in about three minutes, and switches itself off when it is done.", 1+id%2, id%10),
	}, nil
}

func (db *database) setPrice(id shop.ProductID, cents uint32) {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.prices[id] = cents
}
