package shardotel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardotel"
)

func TestTheGlobalProvidersAreTheDefault(t *testing.T) {
	tel, rdb := newTelemetry(t), redistest.Start(t).Client()
	otel.SetTracerProvider(tel.tracers)
	otel.SetMeterProvider(tel.meters)
	open(t, rdb, kinds.OpenJobs, shardotel.Option())
	open(t, rdb, kinds.OpenJobs, shardotel.Option(shardotel.WithTracerProvider(nil), shardotel.WithMeterProvider(nil)))
	same(t, "the number of spans", len(tel.named("Open Jobs")), 2)
	tel.wantCounts(duration, counts{"redis Jobs Open": 2})
}

func TestAnObserverWorksBeforeAndAfterTheOption(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	for _, position := range []int{0, 1} {
		tel := newTelemetry(t)
		ctx, caller := tel.start(t.Context(), "caller")
		var observed []string
		observer := shard.WithObserver(func(ctx context.Context, e shard.Event) {
			observed = append(observed, e.Operation)
			same(t, "the observer's span", trace.SpanContextFromContext(ctx).SpanID(), caller.SpanContext().SpanID())
		})
		jobs := open(t, rdb, kinds.OpenJobs, slices.Insert([]shard.Option{tel.option}, position, observer)...)
		check(t, errOf(jobs.Len(ctx)))
		same(t, "the observed calls", observed, []string{"Len"})
		same(t, "the spans", names(tel.exporter.GetSpans()), []string{"Open Jobs", "Len Jobs"})
	}
}

func TestOtherTracersNestInTheOrderOfTheOptions(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	var events []string
	tracer := func(name string) shard.Option {
		return shard.WithTracer(func(ctx context.Context, e shard.Event) (context.Context, func(shard.Event)) {
			events = append(events, fmt.Sprint("start ", name, " ", e.Operation, " ", e.Items))
			ctx, span := tel.start(ctx, name)
			return ctx, func(e shard.Event) {
				events = append(events, fmt.Sprint("end ", name, " ", e.Operation, " ", e.Items))
				span.End()
			}
		})
	}
	jobs := open(t, redistest.Start(t).Client(), kinds.OpenJobs, tracer("outer"), tel.option, tracer("inner"), shard.WithTracer(nil))
	events = nil
	check(t, jobs.PushBack(t.Context(), "a", "b"))

	same(t, "the events", events, []string{"start outer PushBack 0", "start inner PushBack 0", "end inner PushBack 2", "end outer PushBack 2"})
	same(t, "under the outer span", names(tel.children(tel.last("outer").SpanContext)), []string{"PushBack Jobs"})
	same(t, "under the option's span", names(tel.children(tel.last("PushBack Jobs").SpanContext)), []string{"inner"})
}

var errRefused = errors.New("no instruments")

type refusingProvider struct{ noop.MeterProvider }

func (refusingProvider) Meter(string, ...metric.MeterOption) metric.Meter { return refusingMeter{} }

type refusingMeter struct{ noop.Meter }

func (refusingMeter) Int64Counter(string, ...metric.Int64CounterOption) (metric.Int64Counter, error) {
	return nil, errRefused
}

func (refusingMeter) Float64Histogram(string, ...metric.Float64HistogramOption) (metric.Float64Histogram, error) {
	return nil, errRefused
}

func TestSpansSurviveAMeterThatRefuses(t *testing.T) {
	var handled []error
	defer otel.SetErrorHandler(otel.GetErrorHandler())
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { handled = append(handled, err) }))

	tel := newTelemetry(t)
	option := shardotel.Option(shardotel.WithTracerProvider(tel.tracers), shardotel.WithMeterProvider(refusingProvider{}))
	check(t, open(t, redistest.Start(t).Client(), kinds.OpenJobs, option).PushBack(t.Context(), "a"))
	same(t, "the spans", names(tel.exporter.GetSpans()), []string{"Open Jobs", "PushBack Jobs"})
	same(t, "the errors for five instruments", len(handled), 5)
}
