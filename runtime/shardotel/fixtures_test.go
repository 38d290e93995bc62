package shardotel_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/extra/redisotel/v9"
	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardotel"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

const scope = "github.com/shardgen/shardgen/runtime/shardotel"

// secret is in the tests' keys, values, partitions and errors. No test's telemetry may hold it.
const secret = "hunter2"

// telemetry keeps in memory what its option reports.
type telemetry struct {
	t        *testing.T
	option   shard.Option
	tracers  *sdktrace.TracerProvider
	meters   *sdkmetric.MeterProvider
	exporter *tracetest.InMemoryExporter
	reader   *sdkmetric.ManualReader
}

func newTelemetry(t *testing.T) *telemetry {
	tel := &telemetry{t: t, exporter: tracetest.NewInMemoryExporter(), reader: sdkmetric.NewManualReader()}
	tel.tracers = sdktrace.NewTracerProvider(sdktrace.WithSyncer(tel.exporter))
	tel.meters = sdkmetric.NewMeterProvider(sdkmetric.WithReader(tel.reader))
	tel.option = shardotel.Option(shardotel.WithTracerProvider(tel.tracers), shardotel.WithMeterProvider(tel.meters))
	t.Cleanup(tel.checkSecrecy)
	return tel
}

// instrument has go-redis report its spans too, as the manual advises.
func (tel *telemetry) instrument(rdb redis.UniversalClient) {
	check(tel.t, redisotel.InstrumentTracing(rdb, redisotel.WithTracerProvider(tel.tracers), redisotel.WithDBStatement(false)))
}

// start begins a span of the application.
func (tel *telemetry) start(ctx context.Context, name string) (context.Context, trace.Span) {
	return tel.tracers.Tracer("application").Start(ctx, name)
}

func (tel *telemetry) checkSecrecy() {
	var reported []string
	for _, span := range tel.exporter.GetSpans() {
		if span.InstrumentationScope.Name == scope {
			reported = append(reported, fmt.Sprint(span.Name, texts(span.Attributes), span.Status, span.Events, span.Links))
		}
	}
	for _, m := range tel.metrics() {
		for labels := range points(m) {
			reported = append(reported, m.Name+" "+labels)
		}
	}
	for _, text := range reported {
		if strings.Contains(text, secret) {
			tel.t.Errorf("the telemetry holds the application's data: %s", text)
		}
	}
}

// spans returns those that have ended and match.
func (tel *telemetry) spans(match func(tracetest.SpanStub) bool) tracetest.SpanStubs {
	return slices.DeleteFunc(tel.exporter.GetSpans(), func(span tracetest.SpanStub) bool { return !match(span) })
}

func (tel *telemetry) named(name string) tracetest.SpanStubs {
	return tel.spans(func(span tracetest.SpanStub) bool { return span.Name == name })
}

// last returns the span of that name that has ended last.
func (tel *telemetry) last(name string) tracetest.SpanStub {
	tel.t.Helper()
	spans := tel.named(name)
	if len(spans) == 0 {
		tel.t.Fatalf("no span %q has ended", name)
	}
	return spans[len(spans)-1]
}

func (tel *telemetry) children(parent trace.SpanContext) tracetest.SpanStubs {
	return tel.spans(func(span tracetest.SpanStub) bool { return span.Parent.SpanID() == parent.SpanID() })
}

func (tel *telemetry) metrics() map[string]metricdata.Metrics {
	var collected metricdata.ResourceMetrics
	check(tel.t, tel.reader.Collect(context.Background(), &collected))
	byName := map[string]metricdata.Metrics{}
	for _, scoped := range collected.ScopeMetrics {
		for _, m := range scoped.Metrics {
			byName[m.Name] = m
		}
	}
	return byName
}

// counts is a counter's values, or a histogram's numbers of measurements, by their labels as [labelsOf] writes them.
type counts map[string]int64

func (tel *telemetry) wantCounts(metric string, want counts) {
	tel.t.Helper()
	same(tel.t, metric, points(tel.metrics()[metric]), want)
}

func points(m metricdata.Metrics) counts {
	all := counts{}
	switch data := m.Data.(type) {
	case metricdata.Sum[int64]:
		for _, point := range data.DataPoints {
			all[labelsOf(point.Attributes)] = point.Value
		}
	case metricdata.Histogram[float64]:
		for _, point := range data.DataPoints {
			all[labelsOf(point.Attributes)] = int64(point.Count)
		}
	}
	return all
}

// labelsOf writes the system, the collection and the operation, and then each other attribute with its name.
func labelsOf(set attribute.Set) string {
	var words []string
	first := []attribute.Key{"db.system.name", "db.collection.name", "db.operation.name"}
	for _, key := range first {
		value, _ := set.Value(key)
		words = append(words, value.AsString())
	}
	for _, kv := range set.ToSlice() {
		if !slices.Contains(first, kv.Key) {
			words = append(words, fmt.Sprint(kv.Key, "=", kv.Value.AsInterface()))
		}
	}
	return strings.Join(words, " ")
}

func texts(attributes []attribute.KeyValue) map[string]string {
	all := map[string]string{}
	for _, kv := range attributes {
		all[string(kv.Key)] = fmt.Sprint(kv.Value.AsInterface())
	}
	return all
}

func wantAttributes(t *testing.T, span tracetest.SpanStub, want string) {
	t.Helper()
	same(t, "the attributes of "+span.Name, labelsOf(attribute.NewSet(span.Attributes...)), want)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	diff := cmp.Diff(want, got)
	if diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

// open calls a generated Open function.
func open[Pin, R any](t *testing.T, rdb redis.UniversalClient,
	generated func(context.Context, redis.UniversalClient, Pin, ...shard.Option) (R, error), options ...shard.Option,
) R {
	t.Helper()
	var pin Pin
	repository, err := generated(t.Context(), rdb, pin, options...)
	check(t, err)
	return repository
}
