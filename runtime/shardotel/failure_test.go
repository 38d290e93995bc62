package shardotel_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// wantFailure checks the last span of a name.
func (tel *telemetry) wantFailure(name, errorType, statusCode string) {
	tel.t.Helper()
	span := tel.last(name)
	attributes := texts(span.Attributes)
	same(tel.t, name+": the status", span.Status, sdktrace.Status{Code: codes.Error})
	same(tel.t, name+": the error's type", attributes["error.type"], errorType)
	same(tel.t, name+": the status code", attributes["db.response.status_code"], statusCode)
	same(tel.t, name+": the number of events", len(span.Events), 0)
}

func TestAMissingEntryIsNoFailure(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	attempts := open(t, redistest.Start(t).Client(), kinds.OpenAttempts, tel.option)
	_, err := attempts.Get(t.Context(), secret)
	if !errors.Is(err, shard.ErrNotFound) {
		t.Fatalf("Get gave %v", err)
	}
	same(t, "the status", tel.last("Get Attempts").Status.Code, codes.Unset)
	tel.wantCounts(duration, counts{"redis Attempts Open": 1, "redis Attempts Get": 1})
	tel.wantCounts(errorMetric, counts{})
}

func TestAFailureIsCountedWithoutItsMessage(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	attempts := open(t, redistest.Start(t).Client(), kinds.OpenAttempts, tel.option)
	_, err := attempts.Incr(t.Context(), secret, 256)
	if err == nil || !strings.Contains(err.Error(), secret) {
		t.Fatalf("Incr gave %v, want an error that names the key", err)
	}
	tel.wantFailure("Incr Attempts", "out_of_range", "")
	tel.wantCounts(duration, counts{"redis Attempts Open": 1, "redis Attempts Incr error.type=out_of_range": 1})
	tel.wantCounts(errorMetric, counts{"redis Attempts Incr error.type=out_of_range shardgen.error.recovered=false": 1})
}

func TestFailuresHaveTheirTypes(t *testing.T) {
	t.Parallel()
	ctx, tel, server := t.Context(), newTelemetry(t), redistest.Start(t)
	rdb, proxy := server.Client(), redistest.NewProxy(t)

	_, _ = kinds.OpenProducts(ctx, rdb, kinds.ProductsV1, tel.option, shard.ReadOnly())
	tel.wantFailure("Open Products", "no_collection", "")

	products := open(t, proxy.Client(rdb), kinds.OpenProducts, tel.option, shard.WithRetryPeriod(0))
	product := kinds.Product{Name: secret}
	check(t, products.Set(ctx, secret, product))

	_ = open(t, rdb, kinds.OpenProducts, tel.option, shard.ReadOnly()).Set(ctx, secret, product)
	tel.wantFailure("Set Products", "read_only", "")

	_ = products.SetMany(ctx, maps.All(map[string]kinds.Product{secret: {Name: strings.Repeat(secret, 10)}}))
	tel.wantFailure("SetMany Products", "out_of_range", "")

	for cause, errorType := range map[error]string{
		errors.New(secret): "_OTHER",
		rdb.Eval(ctx, "return redis.error_reply(ARGV[1])", nil, secret+" is taken").Err(): "_OTHER",
		errors.Join(shard.ErrNotFound, shard.ErrCorrupt):                                  "corrupt",
		shard.ErrLayoutMismatch:   "layout_mismatch",
		shard.ErrMigrationPending: "migration_pending",
		shard.ErrExpired:          "expired",
	} {
		_, _ = products.Update(ctx, secret, func(*kinds.Product) error { return cause })
		tel.wantFailure("Update Products", errorType, "")
	}

	late, cancel := context.WithDeadline(ctx, time.Now())
	defer cancel()
	for range products.All(late) {
	}
	tel.wantFailure("All Products", "timeout", "")

	proxy.Drop(redistest.Named("EVAL", "EVALSHA"))
	_ = products.Set(ctx, secret, product)
	tel.wantFailure("Set Products", "outcome_unknown", "")

	check(t, rdb.ConfigSet(ctx, "maxmemory", "1").Err())
	_ = products.Set(ctx, secret, product)
	tel.wantFailure("Set Products", "OOM", "OOM")

	server.Stop()
	_, _ = products.Get(ctx, secret)
	tel.wantFailure("Get Products", "unavailable", "")
}

func TestARecoveredErrorIsCountedAndFailsNothing(t *testing.T) {
	t.Parallel()
	tel, proxy := newTelemetry(t), redistest.NewProxy(t)
	pages := open(t, proxy.Client(redistest.Start(t).Client()), kinds.OpenPages, tel.option)

	defer proxy.Hold(redistest.Named("EVAL", "EVALSHA")).Release()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	check(t, errOf(pages.GetOrLoad(ctx, secret, func(context.Context, string) (string, error) { return secret, nil })))

	span := tel.last("GetOrLoad Pages")
	same(t, "the status", span.Status.Code, codes.Unset)
	wantAttributes(t, span,
		"redis Pages GetOrLoad shardgen.cache.hits=0 shardgen.cache.misses=1 shardgen.operation.items=1 shardgen.recovered_error.type=timeout")
	tel.wantCounts(duration, counts{"redis Pages Open": 1, "redis Pages GetOrLoad": 1})
	tel.wantCounts(errorMetric, counts{"redis Pages GetOrLoad error.type=timeout shardgen.error.recovered=true": 1})
}

func TestAPanicFailsTheSpanAndGoesOn(t *testing.T) {
	t.Parallel()
	ctx, tel, rdb := t.Context(), newTelemetry(t), redistest.Start(t).Client()
	attempts := open(t, rdb, kinds.OpenAttempts, tel.option)
	check(t, attempts.Set(ctx, secret, 1))

	for name, call := range map[string]func(){
		"Update Attempts":  func() { _, _ = attempts.Update(ctx, secret, func(*uint8) error { panic(secret) }) },
		"SetMany Attempts": func() { _ = attempts.SetMany(ctx, func(func(string, uint8) bool) { panic(secret) }) },
		"All Attempts": func() {
			for range attempts.All(ctx) {
				panic(secret)
			}
		},
	} {
		same[any](t, name+": the panic", panicOf(call), secret)
		tel.wantFailure(name, "panic", "")
	}

	pages := open(t, rdb, kinds.OpenPages, tel.option)
	_, _ = pages.GetOrLoad(ctx, secret, func(context.Context, string) (string, error) { panic(secret) })
	tel.wantFailure("GetOrLoad Pages", "panic", "")
}

func TestACallDuringAnotherPanicSucceeds(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	attempts := open(t, redistest.Start(t).Client(), kinds.OpenAttempts, tel.option)
	cause := panicOf(func() {
		defer func() { _, _ = attempts.Delete(t.Context(), secret) }()
		panic(secret)
	})
	same[any](t, "the panic", cause, secret)
	same(t, "the status", tel.last("Delete Attempts").Status.Code, codes.Unset)
}

func panicOf(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}
