// Package shardimpl holds helpers for the code that shardgen generates. Applications must not use it.
//
// Its names are exported only because generated code is in other modules. Their one promise is to that
// code: a name stays, with the same meaning, for as long as generated code that uses it must compile.
// After that, any release may change or remove the name.
//
// Every new helper for generated code belongs here, so that packages shard and layout gain only what
// an application would call. The helpers that those two packages have already released stay there,
// because generated code that is already committed names them. A generic collection and its operations
// are in shard too, since they share its unexported parts.
package shardimpl

// SupportsGeneratedCodeV2 is named by the code generated for a schema whose lock has format 2, so that
// such code does not compile against a runtime that cannot serve it. The code for a lock of format 1
// names shard.SupportsGeneratedCodeV1 instead.
const SupportsGeneratedCodeV2 = true
