package shardotel_test

import (
	"context"
	"maps"
	"testing"
	"time"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	duration    = "db.client.operation.duration"
	itemsMetric = "shardgen.operation.items"
	errorMetric = "shardgen.operation.errors"
)

func TestACallFollowsTheConventions(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	attempts := open(t, redistest.Start(t).Client(), kinds.OpenAttempts, tel.option)
	check(t, attempts.Set(t.Context(), secret, 1))

	span := tel.last("Set Attempts")
	same(t, "the kind", span.SpanKind, trace.SpanKindClient)
	same(t, "the status", span.Status.Code, codes.Unset)
	same(t, "the schema", span.InstrumentationScope.SchemaURL, "https://opentelemetry.io/schemas/1.45.0")
	wantAttributes(t, span, "redis Attempts Set shardgen.operation.items=1")

	tel.wantCounts(duration, counts{"redis Attempts Open": 1, "redis Attempts Set": 1})
	histogram := tel.metrics()[duration]
	same(t, "the unit", histogram.Unit, "s")
	for _, point := range histogram.Data.(metricdata.Histogram[float64]).DataPoints {
		operation, _ := point.Attributes.Value("db.operation.name")
		span := tel.last(operation.AsString() + " Attempts")
		same(t, "the buckets", point.Bounds, []float64{0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10})
		same(t, "the duration", point.Sum, span.EndTime.Sub(span.StartTime).Seconds())
		same(t, "the exemplar's span", trace.SpanID(point.Exemplars[0].SpanID), span.SpanContext.SpanID())
	}
}

func TestOnlyABatchOfSeveralItemsHasASize(t *testing.T) {
	t.Parallel()
	ctx, tel, rdb := t.Context(), newTelemetry(t), redistest.Start(t).Client()
	levels := open(t, rdb, kinds.OpenLevels, tel.option)
	jobs := open(t, rdb, kinds.OpenJobs, tel.option)

	check(t, levels.SetMany(ctx, maps.All(map[uint32]uint8{1: 1, 2: 2, 3: 3})))
	wantAttributes(t, tel.last("SetMany Levels"), "redis Levels SetMany db.operation.batch.size=3 shardgen.operation.items=3")
	check(t, errOf(levels.GetMany(ctx, []uint32{1, 2})))
	wantAttributes(t, tel.last("GetMany Levels"), "redis Levels GetMany db.operation.batch.size=2 shardgen.operation.items=2")
	check(t, errOf(levels.GetMany(ctx, []uint32{1})))
	wantAttributes(t, tel.last("GetMany Levels"), "redis Levels GetMany shardgen.operation.items=1")
	check(t, jobs.PushBack(ctx, secret, secret))
	check(t, errOf(jobs.PopBackMany(ctx, 5)))
	wantAttributes(t, tel.last("PopBackMany Jobs"), "redis Jobs PopBackMany shardgen.operation.items=2")

	tel.wantCounts(itemsMetric, counts{
		"redis Levels SetMany": 3, "redis Levels GetMany": 3, "redis Jobs PushBack": 2, "redis Jobs PopBackMany": 2,
	})
}

func TestANamespaceIsReportedAndAPartitionIsNot(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	visitors := open(t, redistest.Start(t).Client(), kinds.OpenVisitors, tel.option, shard.WithNamespace("staging\xff"))
	for _, site := range []string{secret + "a", secret + "b"} {
		check(t, errOf(visitors.In(site, time.Now()).Add(t.Context(), secret)))
	}
	const namespace = " shardgen.namespace=staging\uFFFD"
	wantAttributes(t, tel.last("Add Visitors"), "redis Visitors Add"+namespace+" shardgen.operation.items=1")
	tel.wantCounts(duration, counts{"redis Visitors Open" + namespace: 1, "redis Visitors Add" + namespace: 2})
}

func TestACacheCountsHitsAndMisses(t *testing.T) {
	t.Parallel()
	ctx, tel := t.Context(), newTelemetry(t)
	pages := open(t, redistest.Start(t).Client(), kinds.OpenPages, tel.option)
	check(t, pages.Set(ctx, secret, secret))

	_, _ = pages.Get(ctx, "absent")
	check(t, errOf(pages.GetOrLoadMany(ctx, []string{secret, "b", "c"}, func(context.Context, []string) (map[string]string, error) {
		return map[string]string{"b": secret}, nil
	})))
	wantAttributes(t, tel.last("GetOrLoadMany Pages"),
		"redis Pages GetOrLoadMany db.operation.batch.size=3 shardgen.cache.hits=1 shardgen.cache.misses=2 shardgen.operation.items=3")
	tel.wantCounts("shardgen.cache.hits", counts{"redis Pages Get": 0, "redis Pages GetOrLoadMany": 1})
	tel.wantCounts("shardgen.cache.misses", counts{"redis Pages Get": 1, "redis Pages GetOrLoadMany": 2})
	tel.wantCounts(errorMetric, counts{})
}
