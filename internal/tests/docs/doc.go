// Package docs has only tests. They hold the README and the manual's pages to the code.
//
//   - The tables of docs/architecture.md list every package, and say which may import which.
//   - Every link within the project leads to a file and a heading, and the README's table repeats figures that stand in
//     docs/performance.md.
//   - Every yaml and go block is generated from, type-checked, or compared with what shardgen writes.
//     A yaml block is taken for a whole schema. Any other needs a row in the table of snippets_test.go.
package docs
