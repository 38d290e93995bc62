package redistest

import (
	"slices"
	"sync"
)

// A Match chooses a command by its name, in upper case, and arguments. A proxy
// calls one Match at a time.
type Match func(args []string) bool

// Named matches the commands with any of these upper-case names.
func Named(names ...string) Match {
	return func(args []string) bool { return slices.Contains(names, args[0]) }
}

// A Fault strikes once: at the first matching command that the server answers
// without an error. So it lets NOSCRIPT, MOVED and other refusals through, and
// waits for the attempt that takes effect.
type Fault struct {
	match    Match
	drop     bool
	struck   chan struct{}
	released chan struct{}
	release  sync.Once
}

// Drop arms a fault that closes the connection in place of the reply. Earlier
// replies of a pipeline are delivered; later commands may or may not have run.
func (p *Proxy) Drop(match Match) *Fault { return p.arm(&Fault{match: match, drop: true}) }

// Hold arms a fault that keeps back the reply, and those behind it on the same
// connection, until Release.
func (p *Proxy) Hold(match Match) *Fault { return p.arm(&Fault{match: match}) }

// Applied is closed once the server has run the command.
func (f *Fault) Applied() <-chan struct{} { return f.struck }

// Struck reports whether the server has run the command.
func (f *Fault) Struck() bool {
	select {
	case <-f.struck:
		return true
	default:
		return false
	}
}

// Release delivers a reply that is held.
func (f *Fault) Release() { f.release.Do(func() { close(f.released) }) }

func (p *Proxy) arm(f *Fault) *Fault {
	f.struck = make(chan struct{})
	f.released = make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = append(p.faults, f)
	return f
}

// strike spends and returns the oldest fault that matches, if there is one.
func (p *Proxy) strike(args []string) *Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.faults, func(f *Fault) bool { return f.match(args) })
	if i < 0 {
		return nil
	}
	f := p.faults[i]
	p.faults = slices.Delete(p.faults, i, i+1)
	close(f.struck)
	return f
}
