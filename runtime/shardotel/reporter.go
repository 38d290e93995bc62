package shardotel

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/runtime/shard"
)

// namespaceKey is not db.namespace, which for Redis is the number of the database.
const namespaceKey = attribute.Key("shardgen.namespace")

// reporter is a tracer for [shard.WithTracer].
type reporter struct {
	tracer  trace.Tracer
	metrics metrics
}

// start gives the span its times itself, because the conventions want the span and the histogram to have the same duration.
func (r *reporter) start(ctx context.Context, e shard.Event) (context.Context, func(shard.Event)) {
	call := identify(e)
	began := time.Now()
	ctx, span := r.tracer.Start(ctx, e.Operation+" "+e.Collection,
		trace.WithSpanKind(trace.SpanKindClient), trace.WithTimestamp(began), trace.WithAttributes(call...))
	return ctx, func(e shard.Event) {
		e.Duration = time.Since(began)
		failure := classify(e.Err)
		describe(span, e, failure)
		span.End(trace.WithTimestamp(began.Add(e.Duration)))
		r.metrics.record(ctx, call, e, failure)
	}
}

// identify returns the attributes that a call's span and all its metrics have. Appending to them makes a copy.
//
// The partition is not among them: it can name a tenant or a user, as a key does, and partitions can be countless.
func identify(e shard.Event) []attribute.KeyValue {
	call := []attribute.KeyValue{
		semconv.DBSystemNameRedis,
		semconv.DBCollectionName(e.Collection),
		semconv.DBOperationName(e.Operation),
	}
	if e.Namespace != "" {
		// An exporter may drop a whole batch for one string that is not UTF-8.
		call = append(call, namespaceKey.String(strings.ToValidUTF8(e.Namespace, "\uFFFD")))
	}
	return slices.Clip(call)
}
