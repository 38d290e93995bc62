//go:build !linux

package redistest

import "os/exec"

// dieWithParent needs Linux. Elsewhere a server outlives a test binary that crashes.
func dieWithParent(*exec.Cmd) {}
