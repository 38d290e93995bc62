// Package compat has only tests. They hold today's code to what earlier releases left behind.
//
// Each folder testdata/v* is one format version, as the release that brought it wrote it:
//
//   - app is a schema with a collection for every stored form, its lock and its generated package.
//   - older is the same for the layouts from which app migrates.
//   - store.txt is every key and byte that those two packages wrote to a server.
//   - entries.txt is what the command line reads from that store.
//   - dumps, in v2, is what shardgen dump wrote for the collections of both versions' stores.
//
// These files never change. The go command's "./..." and package golden pass over testdata, and
// TestFilesAreUnchanged holds their checksums. When a test here fails, the change has broken
// someone's stored data or committed code: fix the change.
//
// The bucket format is also frozen as literals, in v2_buckets_values_test.go. They fix the bytes and the place of an
// entry in a given geometry, and leave the choice of a new store's geometry free.
//
// # Running together with a release
//
// TestReleasesStayCompatible takes each release from git's history, and compares it with this checkout:
//
//   - application builds testdata/program three times: the released generator's code on the released
//     runtime, that code on today's runtime, and today's generator's code on today's runtime. The builds
//     take turns to write and reshard one store, which all must read, and whose manifests stay at format
//     1. Generating again must change neither the lock nor the generated package's API.
//     Today's command then moves the collections of testdata/shop to buckets, while the first build and the
//     last use them. Every entry and deadline must stay, and the first build must be right or be told to upgrade.
//   - packages allows no incompatible change to runtime/..., schema and templates, nor to the internal
//     types that they expose. Such a type may move, and take another name.
//   - commands allows no command or flag to go, and no flag to change its shorthand, type or default.
//     It learns them by compiling testdata/describe into both commands.
//
// The test compiles the whole release, so it runs only with SHARDGEN_SLOW_TESTS=1.
// It also needs git's history, as package internal/testkit/released describes.
//
// After a release, add its row to releases, in release_test.go.
//
// # Adding a version
//
// A release that adds a kind or a field type, or raises the format of the manifest, the lock or the
// generated code, adds a folder and leaves the others alone:
//
//  1. Write testdata/v3/app/app.yaml with what is new, and run shardgen generate on it.
//  2. Write v3_*_test.go after the model of v2's: a function that fills a store, and literal values.
//  3. Run the test that fills it with -record=testdata/v3/store.txt, and likewise record entries.txt. The flag only
//     creates a file.
//  4. Read those files against docs/storage.md, and add the checksums that TestFilesAreUnchanged prints.
//
// Only the tests that today's runtime writes an earlier version's bytes may then be narrowed, to the collections
// whose form has stayed. Those that read a version and write to it stay for good.
package compat
