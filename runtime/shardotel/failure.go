package shardotel

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"

	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/engine/loads"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/shard"
)

// failure is all that is reported of an error. Its texts come from the lists in this file, and never from the error,
// whose message can hold anything.
type failure struct {
	errorType  string
	statusCode string // of the server's reply, or empty
}

var noFailure failure

// errorTypes names the known causes. An error can have several, and then the first one counts.
var errorTypes = []struct {
	cause error
	name  string
}{
	{fault.ErrPanicked, "panic"},
	{shard.ErrOutcomeUnknown, "outcome_unknown"},
	{shard.ErrCorrupt, "corrupt"},
	{shard.ErrLayoutMismatch, "layout_mismatch"},
	{shard.ErrMigrationPending, "migration_pending"},
	{shard.ErrOutOfRange, "out_of_range"},
	{shard.ErrExpired, "expired"},
	{shard.ErrReadOnly, "read_only"},
	{fault.ErrNoCollection, "no_collection"},
	{context.Canceled, "canceled"},
	{context.DeadlineExceeded, "timeout"},
	{cache.ErrSlow, "timeout"},
	{loads.ErrSlowFill, "timeout"},
}

// statusCodes are first words of the server's own errors. A script, such as one that a loader runs, can reply with any other.
var statusCodes = []string{
	"ASK", "BUSY", "CLUSTERDOWN", "CROSSSLOT", "ERR", "LOADING", "MASTERDOWN", "MISCONF", "MOVED", "NOAUTH", "NOPERM",
	"NOREPLICAS", "OOM", "READONLY", "TRYAGAIN", "WRONGPASS", "WRONGTYPE",
}

// classify takes the error of an event. That an entry is missing is an answer, and no failure.
func classify(err error) failure {
	if err == nil {
		return noFailure
	}
	code := statusCodeOf(err)
	for _, known := range errorTypes {
		if errors.Is(err, known.cause) {
			return failure{errorType: known.name, statusCode: code}
		}
	}
	switch {
	case code != "":
		return failure{errorType: code, statusCode: code}
	case wire.Unavailable(err):
		return failure{errorType: "unavailable"}
	case errors.Is(err, shard.ErrNotFound):
		return noFailure
	}
	return failure{errorType: semconv.ErrorTypeOther.Value.AsString()}
}

func statusCodeOf(err error) string {
	reply, ok := errors.AsType[redis.Error](err)
	if !ok {
		return ""
	}
	code, _, _ := strings.Cut(reply.Error(), " ")
	if !slices.Contains(statusCodes, code) {
		return ""
	}
	return code
}

func (f failure) attributes() []attribute.KeyValue {
	attributes := []attribute.KeyValue{semconv.ErrorTypeKey.String(f.errorType)}
	if f.statusCode != "" {
		attributes = append(attributes, semconv.DBResponseStatusCode(f.statusCode))
	}
	return attributes
}
