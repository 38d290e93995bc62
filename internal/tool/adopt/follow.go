package adopt

import (
	"context"
	"errors"
	"time"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	drainEvery   = 20 * time.Millisecond // changes are applied this often
	checkEvery   = time.Second           // and masters and deadlines are checked this often
	restartAfter = time.Second           // a round that fails soon after its start waits this long for the next
	lastRounds   = 3                     // that may begin after the job was told to stop
)

// Following is what a job needs in order to follow its source.
type Following struct {
	// Open opens the collection, and creates it again if a flush has deleted it.
	Open func(context.Context) (*dynamic.Collection, error)

	CaughtUp func(Result, Status) // called after each full copy
	Applied  func(Status)         // called each time that the changes so far have been applied
	Restart  func(cause error)    // called before each full copy but the first
}

// Status is how far a job that follows its source has come.
type Status struct {
	Lag              time.Duration // the longest that one of the latest changes can have waited
	Written, Deleted int64         // since the start
	Misfits          int64         // at present

	Rounded, ExpiryDropped int64 // since the start
}

// A follower is one call of [Job.Follow].
//
// It works in rounds. A round starts to track the source's changes, copies the source and prunes the collection. It
// then reads each changed key again, and writes or deletes its entry. Tracking starts first, and a key is read only
// after its change was reported, so the last read of each key sees its last write. A round ends when a change may
// have been missed.
type follower struct {
	*Job
	Following
	stop     context.Context // ends when the job is to stop
	tracking bool            // some round has started to track
	caughtUp bool            // some round has completed its copy

	// These belong to the current round.
	collection *dynamic.Collection
	tracker    *wire.Tracker
	keys       source.Keys
	misfits    map[string]bool  // the spellings of the keys that do not fit
	expiring   map[string]int64 // by a key's spelling, when its source will change with no write
	asked      time.Time        // when the tracker was last asked for changes
}

// Follow copies the source, prunes the collection, and then applies the source's changes until ctx ends. It then applies
// those that are pending. If ctx ends before the first copy is complete, Follow returns the error of ctx.
func (j *Job) Follow(ctx context.Context, how Following) (Result, error) {
	f := &follower{Job: j, Following: how, stop: ctx}
	for roundsLeft := lastRounds; ; {
		start := time.Now()
		err := f.round()
		if ctx.Err() != nil {
			roundsLeft--
		}
		mayPass := errors.Is(err, wire.ErrChangesLost) || wire.Unavailable(err)
		if !mayPass || !f.tracking || roundsLeft < 0 || f.work().Err() != nil {
			return j.result, err
		}
		f.Restart(err)
		_ = wire.Sleep(f.work(), restartAfter-time.Since(start)) // The next round notices an end.
	}
}

// work returns the context of a step. Once the copy has been complete, a stop must leave it complete.
func (f *follower) work() context.Context {
	if f.caughtUp {
		return context.WithoutCancel(f.stop)
	}
	return f.stop
}

// round returns nil once the job has been stopped, and the collection equals the source.
func (f *follower) round() (err error) {
	f.asked = time.Now()
	f.tracker, err = wire.Track(f.work(), f.conn, f.pattern.Prefix(), func(name string) bool { return f.pattern.Matches(name) && !f.owns(name) })
	if err != nil {
		return err
	}
	defer f.tracker.Close()
	f.tracking = true

	err = f.copyAndFollow()
	if err == nil || errors.Is(err, wire.ErrChangesLost) {
		return err
	}
	// A flush also takes the collection away, which a write may notice first.
	if _, lost := f.tracker.Changes(f.work()); lost != nil {
		return lost
	}
	return err
}

func (f *follower) copyAndFollow() error {
	if err := f.copyAll(f.work()); err != nil {
		return err
	}
	// The first drain has the changes of the whole copy, and so the second shows the lag to expect.
	if _, err := f.drainChecked(f.work()); err != nil {
		return err
	}
	status, err := f.drain(f.work(), nil)
	if err != nil {
		return err
	}
	f.caughtUp = true
	f.CaughtUp(f.result, status)

	ctx := f.work()
	for checked := time.Now(); wire.Sleep(f.stop, drainEvery) == nil; f.Applied(status) {
		if time.Since(checked) < checkEvery {
			status, err = f.drain(ctx, nil)
		} else {
			status, err = f.drainChecked(ctx)
			checked = time.Now()
		}
		if err != nil {
			return err
		}
	}
	if _, err := f.drainChecked(ctx); err != nil {
		return err
	}
	f.result.Misfits = int64(len(f.misfits))
	return f.measure(ctx, f.collection)
}

// startRound clears the counts that describe one pass. The others count since the start.
func (r *Result) startRound() {
	r.Fit = 0
	r.Misfits = 0
	r.Stale = 0
	r.SourceBytes = 0
}

// copyAll starts a round's state afresh, copies the source and prunes the collection.
func (f *follower) copyAll(ctx context.Context) (err error) {
	if err := f.tracker.CheckMasters(ctx); err != nil {
		return err
	}
	f.collection, err = f.Open(ctx)
	if err != nil {
		return err
	}
	f.keys, err = f.reader.Keys(ctx, f.pattern)
	if err != nil {
		return err
	}
	f.source = f.keys
	f.spellings = spellings{}
	f.misfits = map[string]bool{}
	f.expiring = map[string]int64{}
	f.result.startRound()
	write := func(items []item) error { return f.write(ctx, f.collection, items) }
	note := func(it *item) {
		f.note(it)
		f.keep(it)
	}
	defer func() { f.inSource = wire.Seen{} }()
	if err := f.firstPass(ctx, f.collection, "copying", write, note); err != nil {
		return err
	}
	if !f.caughtUp { // Once the pattern has proved right, an empty source is no mistake.
		if err := f.checkSomeFit(); err != nil {
			return err
		}
	}
	return f.prune(ctx, f.collection)
}
