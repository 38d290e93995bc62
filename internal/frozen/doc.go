// Package frozen has only tests. They hold today's code to what earlier releases left behind.
//
// Each folder of testdata is one format version, as the release that brought it wrote it:
//
//   - app is a schema with a collection for every stored form, its lock and its generated package.
//   - older is the same for the layouts from which app migrates.
//   - store.txt is every key and byte that those two packages wrote to a server.
//   - entries.txt is what the command line reads from that store.
//
// These files never change. The go command's "./..." and package golden pass over testdata, and
// TestFilesAreUnchanged holds their checksums. When a test here fails, the change has broken
// someone's stored data or committed code: mend the change.
//
// # Adding a version
//
// A release that adds a kind or a field type, or raises the format of the manifest, the lock or the
// generated code, adds a folder and leaves the others alone:
//
//  1. Write testdata/v2/app/app.yaml with what is new, and run shardgen generate on it.
//  2. Write v2_*_test.go after the model of v1's: a function that fills a store, and literal values.
//  3. Run the test that fills it with -record=testdata/v2/store.txt. The flag only creates a file.
//  4. Read that file against docs/storage.md, and add the checksums that TestFilesAreUnchanged prints.
//
// Only the test that today's runtime writes v1's bytes may then be narrowed, to the collections whose
// form has stayed. Those that read v1 and write to it stay for good.
package frozen
