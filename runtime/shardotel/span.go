package shardotel

import (
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	itemsKey         = attribute.Key("shardgen.operation.items")
	hitsKey          = attribute.Key("shardgen.cache.hits")
	missesKey        = attribute.Key("shardgen.cache.misses")
	recoveredTypeKey = attribute.Key("shardgen.recovered_error.type")
)

// batches are the operations whose items each succeed or fail alone. To the conventions, one operation with several
// operands, such as a push, is no batch.
var batches = []string{"AddMany", "DeleteMany", "GetMany", "GetOrLoadMany", "HasMany", "RemoveMany", "SetMany"}

// describe gives a span what is known only at the end of its call.
func describe(span trace.Span, e shard.Event, f failure) {
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(itemsKey.Int(e.Items))
	if e.Items >= 2 && slices.Contains(batches, e.Operation) {
		span.SetAttributes(semconv.DBOperationBatchSize(e.Items))
	}
	if e.Hits+e.Misses > 0 {
		span.SetAttributes(hitsKey.Int(e.Hits), missesKey.Int(e.Misses))
	}
	switch {
	case f == noFailure:
	case e.Recovered:
		span.SetAttributes(recoveredTypeKey.String(f.errorType))
	default:
		span.SetAttributes(f.attributes()...)
		span.SetStatus(codes.Error, "") // The error's message can hold keys and values.
	}
}
