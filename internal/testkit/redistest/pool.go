package redistest

import (
	"sync"

	"github.com/redis/go-redis/v9"
)

// A deployment is a running server or cluster.
type deployment struct {
	dial   func() redis.UniversalClient
	remove func()
}

// A pool lends deployments of one sort to the tests of a binary. It starts one only when all of the
// others are in use, so it has as many as there were tests at once.
type pool struct {
	name  string
	start func() (deployment, error)

	mu   sync.Mutex
	idle []deployment
	err  error // of a start that failed, which may have taken a minute and is not tried again
}

func serverPool(name, binary string) *pool {
	return &pool{name: name, start: func() (deployment, error) {
		s, err := startServer(binary)
		if err != nil {
			return deployment{}, err
		}
		return deployment{dial: func() redis.UniversalClient { return s.dial() }, remove: s.remove}, nil
	}}
}

func clusterPool() *pool {
	return &pool{name: "cluster", start: func() (deployment, error) {
		c, err := startCluster()
		if err != nil {
			return deployment{}, err
		}
		return deployment{dial: func() redis.UniversalClient { return c.dial() }, remove: c.remove}, nil
	}}
}

// acquire returns a deployment that no one else gets until it is released.
func (p *pool) acquire() (deployment, error) {
	d, found, err := p.takeIdle()
	if found || err != nil {
		return d, err
	}
	d, err = p.start()
	if err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.err = err
	}
	return d, err
}

func (p *pool) takeIdle() (d deployment, found bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return deployment{}, false, p.err
	}
	d = p.idle[0]
	p.idle = p.idle[1:]
	return d, true, nil
}

func (p *pool) release(d deployment) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, d)
}

// close stops the deployments, which must all have been released.
func (p *pool) close() {
	for _, d := range p.idle {
		d.remove()
	}
}
