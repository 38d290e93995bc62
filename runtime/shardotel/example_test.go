package shardotel_test

import (
	"context"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/runtime/shardotel"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// This example keeps its spans in memory. A program that has set the global providers needs only shardotel.Option().
func ExampleOption() {
	ctx := context.Background()
	server, err := shardtest.Start()
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	exporter := tracetest.NewInMemoryExporter()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter))

	telemetry := shardotel.Option(shardotel.WithTracerProvider(provider))
	attempts, err := kinds.OpenAttempts(ctx, server.Client(), kinds.AttemptsV1, telemetry)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = attempts.Get(ctx, "ada")        // There is no such entry, which is no failure.
	_, _ = attempts.Incr(ctx, "ada", 1000) // The sum does not fit.

	for _, span := range exporter.GetSpans() {
		fmt.Println(span.Name, span.Status.Code)
	}
	// Output:
	// Open Attempts Unset
	// Get Attempts Unset
	// Incr Attempts Error
}
