package wire

import (
	"errors"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestAnArgumentThatCannotBeMarshalledIsNoLostReply(t *testing.T) {
	t.Parallel()
	type id uint64
	client, err := New(Wrap(redistest.Start(t).Client()))
	if err != nil {
		t.Fatal(err)
	}
	for _, commands := range [][]*Command{
		{Plain("get", id(1))},
		{Plain("incrby", "a", id(1)).Once()},
		{Plain("incrby", "a", id(1)).Once(), Plain("incr", "b").Once()},
	} {
		_ = client.Do(t.Context(), commands...)
		for _, command := range commands {
			err := command.Err
			if err == nil || !strings.Contains(err.Error(), "can't marshal") || errors.Is(err, fault.ErrOutcomeUnknown) || Outage(err) {
				t.Errorf("%v gave %v, want go-redis's error alone", command.args, err)
			}
		}
	}
}

func TestAClientGetsOneDialWatch(t *testing.T) {
	t.Parallel()
	rdb := redis.NewClient(&redis.Options{Addr: redistest.StartAddr(t)})
	defer rdb.Close()
	if first, second := watchServer(rdb), watchServer(rdb); first != second {
		t.Error("the client has two watches")
	}
}
