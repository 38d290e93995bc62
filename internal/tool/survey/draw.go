package survey

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
)

// largestPage is the most keys that are asked for at a time.
const largestPage = 500

// A key is one that was sampled.
type key struct {
	name      string
	redisType source.Type
	bytes     int64
}

// A drawing is a sample in which every key had the same chance to be.
type drawing struct {
	keys     []key
	total    int64 // the keys that there are
	complete bool  // they were all sampled
	dataset  int64
}

// A pacer keeps work to a rate.
type pacer struct {
	rate int64 // of items a second
	due  time.Time
}

// pageSize is about a tenth of a second's work.
func (p *pacer) pageSize() int { return int(min(max(p.rate/10, 1), largestPage)) }

// wait returns once the items so far have had their time. Time that was not used is not made up for.
func (p *pacer) wait(ctx context.Context, items int) error {
	pause := time.Duration(items) * time.Second / time.Duration(p.rate)
	p.due = p.due.Add(pause)
	if now := time.Now(); p.due.Before(now.Add(-pause)) {
		p.due = now.Add(pause)
	}
	return wire.Sleep(ctx, time.Until(p.due))
}

// A master is one server, with the number of its keys.
type master struct {
	client *wire.Client
	keys   int64
}

var datasetLine = regexp.MustCompile(`used_memory_dataset:(\d+)`)

func (s *surveyor) draw(ctx context.Context) (*drawing, error) {
	clients, err := wire.Masters(ctx, s.rdb)
	if err != nil {
		return nil, err
	}
	d := &drawing{}
	masters := make([]master, len(clients))
	for i, rdb := range clients {
		client, err := wire.NewReader(wire.Wrap(rdb))
		if err != nil {
			return nil, err
		}
		size, info := wire.Plain("dbsize"), wire.Plain("info", "memory")
		if err := errors.Join(client.Do(ctx, size), client.DoOptional(ctx, info)); err != nil {
			return nil, err
		}
		masters[i] = master{client, size.Int()}
		d.total += size.Int()
		if match := datasetLine.FindStringSubmatch(info.Text()); match != nil {
			bytes, _ := strconv.ParseInt(match[1], 10, 64)
			d.dataset += bytes
		}
	}
	d.complete = d.total <= s.Sample
	if d.complete {
		err = s.scanAll(ctx, d)
		d.total = int64(len(d.keys))
		return d, err
	}
	for _, m := range masters {
		draws := int(float64(s.Sample) * float64(m.keys) / float64(d.total))
		if err := s.drawFrom(ctx, m, draws, d); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (s *surveyor) scanAll(ctx context.Context, d *drawing) error {
	everyKey := func(string) bool { return true }
	return s.client.ScanPages(ctx, "*", s.pacer.pageSize(), everyKey, func(names []string) error {
		return s.measure(ctx, names, len(names), d)
	})
}

// drawFrom uses RANDOMKEY. The start of a scan would not do, since some servers scan a cluster's slots in order, and
// hash tags can put a whole pattern in one slot.
func (s *surveyor) drawFrom(ctx context.Context, m master, draws int, d *drawing) error {
	var seen wire.Seen
	for ; draws > 0; draws -= s.pacer.pageSize() {
		commands := make([]*wire.Command, min(draws, s.pacer.pageSize()))
		for i := range commands {
			commands[i] = wire.Plain("randomkey")
		}
		err := m.client.Do(ctx, commands...)
		if wire.Denied(err) {
			return fmt.Errorf("%w; without RANDOMKEY, a survey must read every key: pass --sample %d", err, 2*d.total)
		}
		if err != nil {
			return err
		}
		var names []string
		for _, command := range commands {
			if !command.Nil() && seen.Add(command.Text()) {
				names = append(names, command.Text())
			}
		}
		if err := s.measure(ctx, names, len(commands), d); err != nil {
			return err
		}
	}
	return nil
}

// measure adds those keys that still exist to a drawing, and then waits for the time of some draws.
func (s *surveyor) measure(ctx context.Context, names []string, draws int, d *drawing) error {
	types := make([]*wire.Command, len(names))
	usages := make([]*wire.Command, len(names))
	for i, name := range names {
		types[i] = wire.Plain("type", name)
		usages[i] = source.MemoryUsage(name)
	}
	if err := s.client.Do(ctx, types...); err != nil {
		return err
	}
	if err := s.client.DoOptional(ctx, usages...); err != nil {
		return err
	}
	for i, name := range names {
		if t := source.Type(types[i].Text()); t != source.None {
			d.keys = append(d.keys, key{name, t, usages[i].Int()})
		}
	}
	s.Progress(fmt.Sprint("sampling ", len(d.keys)))
	return s.pacer.wait(ctx, draws)
}
