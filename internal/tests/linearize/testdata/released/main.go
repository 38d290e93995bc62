// This program is built in a release's tree, to which an overlay adds some files of the tests as a package.
package main

import "github.com/shardgen/shardgen/internal/tests/linearize"

func main() { linearize.Serve() }
