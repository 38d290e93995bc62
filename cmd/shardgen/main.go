// Shardgen compiles a YAML schema into typed Go repositories that keep large collections in little
// Redis memory. Run "shardgen help" for its commands.
package main

import (
	"os"

	"github.com/shardgen/shardgen/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
