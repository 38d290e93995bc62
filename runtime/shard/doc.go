// Package shard is the runtime of the code that shardgen generates.
//
// An application needs only a little of it: the [Option] values that the generated Open functions
// take, the [MoveOption] values, the errors, [BatchError], [Entry], [Optional], [Stats], [Progress]
// and [Event]. The generic collections, such as [Map] and [Array], with their Open functions, [Keys]
// and [Codec], are there for generated code, which wraps them in typed repositories.
//
// [WithObserver] and [WithTracer] report each call. Package shardotel reports them to OpenTelemetry.
//
// # Promises
//
// An operation on one entry is linearizable: it takes effect atomically, during the call. No write is
// sent again after it may have run: the caller gets [ErrOutcomeUnknown]. Bytes of another layout, or of a
// damaged shard, give an error and never a record. Every collection is safe for concurrent use, and does
// not need to be closed.
//
// The data is as durable as the server makes it, and the server must not evict keys.
//
// A [Cache] is the exception. It may miss any entry, survives eviction, and runs loaders and some upkeep in the background.
package shard

// SupportsGeneratedCodeV1 is named by generated code, so that it does not compile against a runtime
// that cannot serve it.
const SupportsGeneratedCodeV1 = true
