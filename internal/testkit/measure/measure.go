// Package measure finds out how much of a Redis server's memory some data takes.
//
// It reads used_memory, which unlike MEMORY USAGE counts the keyspace's own
// tables too. It changes nothing on the server, and needs INFO and CLIENT LIST.
// Whatever other clients write meanwhile is counted as well.
package measure

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// histogramBytes is what a server allocates the first time that it runs each
	// command, to track its latency.
	histogramBytes = 24688

	// A reading has settled when it has moved by at most tolerance over
	// settlePeriod, which spans a run of the server's background tasks:
	// rehashing, lazy freeing and the trimming of buffers.
	settlePeriod = 120 * time.Millisecond
	tolerance    = 1024
	maxReadings  = 25
)

var (
	usedMemory   = regexp.MustCompile(`(?m)^used_memory:(\d+)`)
	clusterLinks = regexp.MustCompile(`(?m)^mem_cluster_links:(\d+)`)
	clientMemory = regexp.MustCompile(` tot-mem=(\d+)`)
	replyMemory  = regexp.MustCompile(` omem=(\d+)`)
)

// Growth runs load, and returns the bytes by which the memory in use grew,
// summed over a cluster's masters. It leaves out connections' buffers and
// latency histograms, which depend on how data was written and not on the data.
func Growth(ctx context.Context, rdb redis.UniversalClient, load func() error) (int64, error) {
	before, err := settled(ctx, rdb)
	if err != nil {
		return 0, err
	}
	if err := load(); err != nil {
		return 0, err
	}
	after, err := settled(ctx, rdb)
	if err != nil {
		return 0, err
	}
	return after - before, nil
}

func settled(ctx context.Context, rdb redis.UniversalClient) (int64, error) {
	var last int64
	for i := range maxReadings {
		now, err := total(ctx, rdb)
		if err != nil {
			return 0, fmt.Errorf("measuring memory: %w", err)
		}
		if i > 0 && max(now-last, last-now) <= tolerance {
			return now, nil
		}
		last = now
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(settlePeriod):
		}
	}
	return 0, errors.New("measuring memory: used_memory keeps changing; use a server that nothing else is writing to")
}

func total(ctx context.Context, rdb redis.UniversalClient) (int64, error) {
	cluster, ok := rdb.(*redis.ClusterClient)
	if !ok {
		return read(ctx, rdb)
	}
	var bytes atomic.Int64
	err := cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		n, err := read(ctx, node)
		bytes.Add(n)
		return err
	})
	return bytes.Load(), err
}

func read(ctx context.Context, node redis.Cmdable) (int64, error) {
	pipe := node.Pipeline()
	info := pipe.Info(ctx, "memory", "latencystats")
	clients := pipe.ClientList(ctx)
	if _, err := pipe.Exec(ctx); err != nil {
		return 0, err
	}
	used := sum(usedMemory, info.Val())
	if used == 0 {
		return 0, errors.New("the server does not report used_memory")
	}
	histograms := int64(strings.Count(info.Val(), "\nlatency_percentiles_usec_"))
	// The reply to INFO may take a block of 20 KiB, which CLIENT LIST counts and INFO did not.
	buffers := sum(clientMemory, clients.Val()) - sum(replyMemory, clients.Val())
	return used - histograms*histogramBytes - sum(clusterLinks, info.Val()) - buffers, nil
}

// sum adds up the numbers that figure captures in text.
func sum(figure *regexp.Regexp, text string) (n int64) {
	for _, match := range figure.FindAllStringSubmatch(text, -1) {
		v, _ := strconv.ParseInt(match[1], 10, 64) // digits that the server printed from a size
		n += v
	}
	return n
}
