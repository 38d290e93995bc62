package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/app/shop"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A request is one call on a collection of package shop. An id stands for a key, and a seed for a value.
type request struct {
	Prefix, Partition string
	Method            string
	IDs               []int
	Seed              int
}

type reply struct {
	Seeds   map[int]int // by id, of the entries that were read
	Len     int64
	Error   string
	Unknown bool // the write may have been applied
}

// A caller makes the calls of one collection or partition.
type caller interface {
	call(context.Context, request) (reply, error)
}

// serve answers requests until its input ends. The first must be for the method Open.
func serve(ctx context.Context, rdb *redis.Client) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var callers map[string]func(partition string) caller
	for in.More() {
		var req request
		must(in.Decode(&req))
		var r reply
		var err error
		if req.Method == "Open" {
			callers, err = openShop(ctx, rdb)
		} else {
			r, err = callers[req.Prefix](req.Partition).call(ctx, req)
		}
		if err != nil {
			r.Error = err.Error()
			r.Unknown = errors.Is(err, shard.ErrOutcomeUnknown)
		}
		must(out.Encode(r))
	}
}

func openShop(ctx context.Context, rdb *redis.Client) (map[string]func(string) caller, error) {
	grace := shard.WithGracePeriod(2 * time.Second)
	notes, notesErr := shop.OpenNotes(ctx, rdb, shop.NotesV1, grace)
	counts, countsErr := shop.OpenCounts(ctx, rdb, shop.CountsV1, grace)
	carts, cartsErr := shop.OpenCarts(ctx, rdb, shop.CartsV1, grace)
	orders, ordersErr := shop.OpenOrders(ctx, rdb, shop.OrdersV1, grace)
	rare, rareErr := shop.OpenRare(ctx, rdb, shop.RareV1, grace)
	names, namesErr := shop.OpenNames(ctx, rdb, shop.NamesV1, grace)
	cards, cardsErr := shop.OpenCards(ctx, rdb, shop.CardsV1, grace)
	return map[string]func(string) caller{
		"notes":  func(string) caller { return callMap(notes, text, prose) },
		"counts": func(string) caller { return callMap(counts, signed[int64], number[uint32]) },
		"carts":  func(string) caller { return callMap(carts, identifier, prose) },
		"rare":   func(string) caller { return callMap(rare, signed[int64], number[uint32]) },
		"names":  func(string) caller { return callSet(names, text) },
		"cards":  func(string) caller { return callSet(cards, identifier) },
		"orders": func(partition string) caller {
			if partition == "" {
				return upkeepCaller{orders}
			}
			return callMap(orders.In(partition, day(1)), signed[int64], number[uint32])
		},
	}, errors.Join(notesErr, countsErr, cartsErr, ordersErr, rareErr, namesErr, cardsErr)
}
