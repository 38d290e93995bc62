package shardotel

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"

	"github.com/shardgen/shardgen/runtime/shard"
)

const recoveredKey = attribute.Key("shardgen.error.recovered")

// durationBuckets are those that the conventions advise, in seconds.
var durationBuckets = []float64{0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10}

type metrics struct {
	duration                    metric.Float64Histogram
	items, errors, hits, misses metric.Int64Counter
}

func newMetrics(meter metric.Meter) metrics {
	return metrics{
		duration: newDuration(meter),
		items:    newCounter(meter, "shardgen.operation.items", "{item}", "Keys or values that operations were given or, if none, returned."),
		errors:   newCounter(meter, "shardgen.operation.errors", "{error}", "Operations that failed, or recovered from an error."),
		hits:     newCounter(meter, "shardgen.cache.hits", "{key}", "Keys that a cache looked up and found."),
		misses:   newCounter(meter, "shardgen.cache.misses", "{key}", "Keys that a cache looked up and did not find."),
	}
}

// newDuration has the conventions' own description, so that the histogram agrees with those of other database clients.
func newDuration(meter metric.Meter) metric.Float64Histogram {
	histogram, err := meter.Float64Histogram("db.client.operation.duration", metric.WithUnit("s"),
		metric.WithDescription("Duration of database client operations."), metric.WithExplicitBucketBoundaries(durationBuckets...))
	if err != nil {
		otel.Handle(err)
	}
	if histogram == nil {
		return noop.Float64Histogram{}
	}
	return histogram
}

func newCounter(meter metric.Meter, name, unit, description string) metric.Int64Counter {
	counter, err := meter.Int64Counter(name, metric.WithUnit(unit), metric.WithDescription(description))
	if err != nil {
		otel.Handle(err)
	}
	if counter == nil {
		return noop.Int64Counter{}
	}
	return counter
}

// record counts a call that has ended. Its span is in ctx, where exemplars find it.
func (m *metrics) record(ctx context.Context, call []attribute.KeyValue, e shard.Event, f failure) {
	ofCall := metric.WithAttributes(call...)
	ofOutcome := ofCall
	if f != noFailure {
		failed := append(call, f.attributes()...)
		m.errors.Add(ctx, 1, metric.WithAttributes(append(failed, recoveredKey.Bool(e.Recovered))...))
		if !e.Recovered {
			ofOutcome = metric.WithAttributes(failed...)
		}
	}
	m.duration.Record(ctx, e.Duration.Seconds(), ofOutcome)
	if e.Items > 0 {
		m.items.Add(ctx, int64(e.Items), ofCall)
	}
	if e.Hits+e.Misses > 0 { // Both series then exist, so their ratio does.
		m.hits.Add(ctx, int64(e.Hits), ofCall)
		m.misses.Add(ctx, int64(e.Misses), ofCall)
	}
}
