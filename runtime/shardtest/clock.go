package shardtest

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// A clock moves miniredis's time up to the real time, in whole milliseconds,
// before each command of a client. Time stands still in between, as it does on a
// real server: no key expires within a script, and PEXPIRETIME returns exactly
// what PEXPIREAT was given.
type clock struct {
	mini *miniredis.Miniredis

	// Ageing visits every key at every tick, so it starts only once some key
	// may have a time to live.
	needsAgeing atomic.Bool

	mu     sync.Mutex
	ageing bool
}

// observe must see every command, a script's too, before it runs.
func (c *clock) observe(name string, args []string) {
	if setsExpiry(name, args) {
		c.needsAgeing.Store(true)
	}
}

// advance takes miniredis's lock, so a script's command must not call it.
func (c *clock) advance() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ageing && c.needsAgeing.Load() {
		c.ageing = true
		c.mini.ClockTTL(true)
	}
	c.mini.SetTime(time.Now().Truncate(time.Millisecond))
}

// setsExpiry reports whether a command may give a key a time to live. It is true
// for some commands that do not.
func setsExpiry(name string, args []string) bool {
	switch name {
	case "SET":
		return len(args) > 3
	case "SETEX", "PSETEX", "GETEX", "HSETEX", "RESTORE":
		return true
	}
	return strings.Contains(name, "EXPIRE")
}
