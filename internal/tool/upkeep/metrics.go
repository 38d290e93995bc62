package upkeep

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
)

// A metric has a value for a T, or reports that it has none.
type metric[T any] struct {
	desc      *prometheus.Desc
	valueType prometheus.ValueType
	value     func(T) (value float64, known bool)
}

// One label names a collection, namespace included. Kubernetes attaches a label "namespace" of its own.
var collectionLabel = []string{"collection"}

func passGauge(name, help string, value func(passRecord) (float64, bool)) metric[passRecord] {
	return metric[passRecord]{prometheus.NewDesc(name, help, nil, nil), prometheus.GaugeValue, value}
}

func gauge(name, help string, value func(record) (float64, bool)) metric[record] {
	return metric[record]{prometheus.NewDesc(name, help, collectionLabel, nil), prometheus.GaugeValue, value}
}

func counter(name, help string, value func(record) int64) metric[record] {
	always := func(r record) (float64, bool) { return float64(value(r)), true }
	return metric[record]{prometheus.NewDesc(name, help, collectionLabel, nil), prometheus.CounterValue, always}
}

// figure is a gauge that only a collection which has been counted has.
func figure(name, help string, value func(store.Stats) (int64, bool)) metric[record] {
	return gauge(name, help, func(r record) (float64, bool) {
		if r.stats == nil {
			return 0, false
		}
		n, known := value(*r.stats)
		return float64(n), known
	})
}

// cacheFigure is a figure that only a cache has.
func cacheFigure(name, help string, value func(store.Stats) int64) metric[record] {
	return gauge(name, help, func(r record) (float64, bool) {
		if r.stats == nil || !kind.Of(r.kind).Evicts {
			return 0, false
		}
		return float64(value(*r.stats)), true
	})
}

var (
	passesTotal = prometheus.NewDesc("shardgen_passes_total", "Passes that have ended, by their result.", []string{"result"}, nil)
	info        = prometheus.NewDesc("shardgen_collection_info", "Always 1. The labels describe the collection.",
		[]string{"collection", "kind", "layout_version", "storage"}, nil)
)

var passMetrics = []metric[passRecord]{
	passGauge("shardgen_pass_interval_seconds", "The time from the start of one pass to the start of the next.",
		func(p passRecord) (float64, bool) { return p.interval.Seconds(), p.interval > 0 }),
	passGauge("shardgen_pass_duration_seconds", "The time that the last pass took.",
		func(p passRecord) (float64, bool) { return p.took.Seconds(), p.took > 0 }),
	passGauge("shardgen_pass_errors", "Collections whose upkeep failed in the last pass.",
		func(p passRecord) (float64, bool) { return float64(p.errors), p.took > 0 }),
	passGauge("shardgen_pass_last_complete_timestamp_seconds", "When a pass last came to every collection, or 0.",
		func(p passRecord) (float64, bool) { return unixSeconds(p.lastComplete), true }),
	passGauge("shardgen_pass_last_success_timestamp_seconds", "When a pass last ended with no error, or 0.",
		func(p passRecord) (float64, bool) { return unixSeconds(p.lastSuccess), true }),
}

var collectionMetrics = []metric[record]{
	counter("shardgen_collection_errors_total", "Times that the collection's upkeep has failed.",
		func(r record) int64 { return r.errors }),
	counter("shardgen_collection_moved_entries_total", "Entries that this process has moved.",
		func(r record) int64 { return r.moved }),
	gauge("shardgen_collection_last_success_timestamp_seconds", "When the collection's upkeep last succeeded, or 0.",
		func(r record) (float64, bool) { return unixSeconds(r.lastSuccess), true }),
	gauge("shardgen_collection_upkeep_duration_seconds", "The time that the collection's last upkeep took.",
		func(r record) (float64, bool) { return r.took.Seconds(), r.took > 0 }),
	gauge("shardgen_collection_moving", "1 if a move is under way or was left unfinished, and otherwise 0.",
		func(r record) (float64, bool) {
			moving := r.moving || r.stats != nil && r.stats.Moving
			return float64(oneIf(moving)), moving || r.stats != nil
		}),

	figure("shardgen_collection_entries", "Entries in the collection.",
		func(s store.Stats) (int64, bool) { return s.Entries, true }),
	figure("shardgen_collection_capacity_entries", "Entries that the shards are sized for.",
		func(s store.Stats) (int64, bool) { return s.Capacity, s.Capacity > 0 }),
	figure("shardgen_collection_over_capacity", "1 if the collection or any partition is over its capacity, and otherwise 0.",
		func(s store.Stats) (int64, bool) { return oneIf(s.OverCapacity), true }),
	figure("shardgen_collection_memory_bytes", "The collection's memory, by MEMORY USAGE.",
		func(s store.Stats) (int64, bool) { return s.Bytes, !s.BytesUnknown }),
	figure("shardgen_collection_shards", "Shards that exist.",
		func(s store.Stats) (int64, bool) { return s.Shards, true }),
	figure("shardgen_collection_promoted_shards", "Shards that have left their compact encoding.",
		func(s store.Stats) (int64, bool) { return s.Promoted, !s.PromotedUnknown }),
	figure("shardgen_collection_partitions", "Partitions that exist.",
		func(s store.Stats) (int64, bool) { return s.Partitions, true }),
	figure("shardgen_collection_set_aside_entries", "Entries that a move could not carry over.",
		func(s store.Stats) (int64, bool) { return s.SetAside, true }),

	cacheFigure("shardgen_cache_max_memory_bytes", "The cache's budget.",
		func(s store.Stats) int64 { return s.MaxMemory }),
	// These two fall whenever a shard goes, so they are no counters.
	cacheFigure("shardgen_cache_hits", "Hits of all programs that the cache's present shards have recorded.",
		func(s store.Stats) int64 { return s.TotalHits }),
	cacheFigure("shardgen_cache_misses", "Misses of all programs that the cache's present shards have recorded.",
		func(s store.Stats) int64 { return s.TotalMisses }),
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// unixSeconds is 0 for a time that has not come, so that a rule on the time's age holds then too.
func unixSeconds(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.UnixMilli()) / 1000
}

// Describe implements [prometheus.Collector].
func (b *board) Describe(descs chan<- *prometheus.Desc) {
	descs <- passesTotal
	descs <- info
	for _, m := range passMetrics {
		descs <- m.desc
	}
	for _, m := range collectionMetrics {
		descs <- m.desc
	}
}

// Collect implements [prometheus.Collector]. It sends nothing to Redis.
func (b *board) Collect(series chan<- prometheus.Metric) {
	passes, collections := b.snapshot()
	for result, n := range passes.counts {
		series <- prometheus.MustNewConstMetric(passesTotal, prometheus.CounterValue, float64(n), string(result))
	}
	collect(series, passMetrics, passes)
	for place, r := range collections {
		name := nameOf(place)
		collect(series, collectionMetrics, r, name)
		if r.stats != nil {
			series <- prometheus.MustNewConstMetric(info, prometheus.GaugeValue, 1,
				name, string(r.kind), strconv.Itoa(r.stats.Version), string(r.stats.Storage))
		}
	}
}

func collect[T any](series chan<- prometheus.Metric, metrics []metric[T], subject T, labels ...string) {
	for _, m := range metrics {
		value, known := m.value(subject)
		if known {
			series <- prometheus.MustNewConstMetric(m.desc, m.valueType, value, labels...)
		}
	}
}
