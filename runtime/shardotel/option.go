// Package shardotel reports the calls on a collection to OpenTelemetry. Give [Option] to a generated Open function.
//
// Each call is one client span, such as "Get Cities", under which the spans of go-redis and of a cache's loader nest.
// The metrics are:
//
//	db.client.operation.duration   the time of each call
//	shardgen.operation.items       the keys or values of the calls
//	shardgen.operation.errors      the calls that failed, or that recovered from an error
//	shardgen.cache.hits            the keys that a cache has found
//	shardgen.cache.misses          the keys that it has not
//
// Nothing that this package reports holds a key, a value, a partition's name or an error's message. The spans of
// go-redis's package redisotel do hold keys and values, unless it is given WithDBStatement(false).
//
// The manual's page docs/observability.md lists the attributes.
package shardotel

import (
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/shardgen/shardgen/runtime/shard"
)

// scope names this instrumentation in what it reports.
const scope = "github.com/shardgen/shardgen/runtime/shardotel"

// Option makes a collection report a span and metrics for each call, and for Open. It uses the global providers unless
// settings name others. One Option can serve any number of collections, and works together with [shard.WithObserver].
//
// If the meter provider refuses an instrument, the error goes to [otel.Handle].
func Option(settings ...Setting) shard.Option {
	p := providers{tracers: otel.GetTracerProvider(), meters: otel.GetMeterProvider()}
	for _, setting := range settings {
		setting(&p)
	}
	r := &reporter{
		tracer:  p.tracers.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL)),
		metrics: newMetrics(p.meters.Meter(scope, metric.WithSchemaURL(semconv.SchemaURL))),
	}
	return shard.WithTracer(r.start)
}

// Setting changes where [Option] reports to.
type Setting func(*providers)

type providers struct {
	tracers trace.TracerProvider
	meters  metric.MeterProvider
}

// WithTracerProvider sends the spans to a provider in place of the global one. A nil provider changes nothing.
func WithTracerProvider(provider trace.TracerProvider) Setting {
	return func(p *providers) {
		if provider != nil {
			p.tracers = provider
		}
	}
}

// WithMeterProvider sends the metrics to a provider in place of the global one. A nil provider changes nothing.
func WithMeterProvider(provider metric.MeterProvider) Setting {
	return func(p *providers) {
		if provider != nil {
			p.meters = provider
		}
	}
}
