// Package cache tests the kind cache: against a model, against its rule for histories while everything goes wrong at once,
// and on servers that are full, dead or damaged.
//
// The tests open caches as generated code does, from specs that they write themselves, so that one binary can have
// several versions of a cache and compiles quickly. The generated methods are tested in golden/ok/cache.
package cache
