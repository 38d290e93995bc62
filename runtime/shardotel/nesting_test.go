package shardotel_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/examples/locations/users"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A subject is a repository whose every operation is called. Before each, the method fill of filled gives it an entry.
type subject struct {
	repository any
	filled     any
	fill       string
}

func filledBy(fill string, repository any) subject { return subject{repository, repository, fill} }

// subjects has every kind, with partitions and their combinations. Those of one inner list share their data.
func subjects(t *testing.T, rdb redis.UniversalClient, option shard.Option) [][]subject {
	active := open(t, rdb, kinds.OpenActive, option)
	visitors := open(t, rdb, kinds.OpenVisitors, option)
	searches := open(t, rdb, kinds.OpenSearches, option)
	day, site, language := active.In(time.Now()), visitors.In(secret, time.Now()), searches.In(secret)
	return [][]subject{
		{filledBy("Set", open(t, rdb, kinds.OpenProducts, option))},
		{filledBy("Set", open(t, rdb, kinds.OpenAttempts, option))},
		{filledBy("Add", openItems(t, rdb, option))},
		{filledBy("Delete", open(t, rdb, kinds.OpenPages, option))}, // Its loads then miss.
		{filledBy("Set", open(t, rdb, kinds.OpenLevels, option))},
		{filledBy("Set", open(t, rdb, users.OpenLocations, option))},
		{filledBy("Add", open(t, rdb, kinds.OpenSubscribers, option))},
		{filledBy("Add", open(t, rdb, kinds.OpenCrawled, option))},
		{filledBy("Put", open(t, rdb, kinds.OpenFiles, option))},
		{filledBy("Set", open(t, rdb, kinds.OpenUsers, option))},
		{filledBy("Set", open(t, rdb, kinds.OpenScores, option))},
		{filledBy("PushBack", open(t, rdb, kinds.OpenJobs, option))},
		{filledBy("Set", day), {active.Intersect(day, day), day, "Set"}, {active, day, "Set"}},
		{filledBy("Add", site), {visitors, site, "Add"}},
		{filledBy("Add", language), {searches.Union(language), language, "Add"}, {searches, language, "Add"}},
	}
}

func TestEveryCommandIsUnderItsOperation(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		tel := newTelemetry(t)
		tel.instrument(rdb)
		var running sync.WaitGroup
		for _, related := range subjects(t, rdb, tel.option) {
			running.Go(func() {
				for _, s := range related {
					s.callEverything(t, tel)
				}
			})
		}
		running.Wait()

		for _, span := range tel.spans(func(span tracetest.SpanStub) bool { return !span.Parent.IsValid() }) {
			if isCommand(span) {
				t.Errorf("the command %q is under no operation", span.Name)
			}
		}
	})
}

func (s subject) callEverything(t *testing.T, tel *telemetry) {
	for _, name := range operationsOf(s.repository) {
		err := invoke(t.Context(), s.filled, s.fill)
		if err != nil {
			t.Errorf("%T.%s: %v", s.filled, s.fill, err)
		}
		ctx, caller := tel.start(t.Context(), "caller")
		err = invoke(ctx, s.repository, name)
		caller.End()
		_, isCache := s.repository.(*kinds.Pages)
		if err != nil && (!isCache || name != "Get") {
			t.Errorf("%T.%s: %v", s.repository, name, err)
		}
		under := tel.children(caller.SpanContext())
		if len(under) != 1 || under[0].InstrumentationScope.Name != scope {
			t.Errorf("%T.%s put %q under its caller's span, want only its own", s.repository, name, names(under))
		} else if !slices.ContainsFunc(tel.children(under[0].SpanContext), isCommand) {
			t.Errorf("%T.%s has no command under its span", s.repository, name)
		}
	}
}

// isCommand leaves out what go-redis sends for itself.
func isCommand(span tracetest.SpanStub) bool {
	own := []string{"redis.dial", "hello", "client", "redis.pipeline client", "cluster", "command", "ping"}
	isOwn := slices.ContainsFunc(own, func(prefix string) bool { return strings.HasPrefix(span.Name, prefix) })
	return strings.HasSuffix(span.InstrumentationScope.Name, "redisotel") && !isOwn
}

func names(spans tracetest.SpanStubs) (all []string) {
	for _, span := range spans {
		all = append(all, span.Name)
	}
	return all
}

func TestACachesRemovalOfARefusedValueIsUnderSetMany(t *testing.T) {
	t.Parallel()
	tel, rdb := newTelemetry(t), redistest.Start(t).Client()
	tel.instrument(rdb)
	pages := open(t, rdb, kinds.OpenPages, tel.option)

	ctx, caller := tel.start(t.Context(), "caller")
	_ = pages.SetMany(ctx, maps.All(map[string]string{secret: strings.Repeat(secret, 10_000)}))
	same(t, "under the caller", names(tel.children(caller.SpanContext())), []string{"SetMany Pages"})
	if !slices.ContainsFunc(tel.children(tel.last("SetMany Pages").SpanContext), isCommand) {
		t.Error("no command removed the older value")
	}
}

func TestEachIterationIsOneSpan(t *testing.T) {
	t.Parallel()
	tel := newTelemetry(t)
	jobs := open(t, redistest.Start(t).Client(), kinds.OpenJobs, tel.option)
	check(t, jobs.PushBack(t.Context(), "a", "b", "c"))

	ctx, caller := tel.start(t.Context(), "caller")
	all := jobs.All(ctx)
	for range all {
		check(t, errOf(jobs.Len(ctx)))
		break
	}
	wantAttributes(t, tel.last("All Jobs"), "redis Jobs All shardgen.operation.items=1")
	for _, err := range all {
		check(t, err)
	}
	wantAttributes(t, tel.last("All Jobs"), "redis Jobs All shardgen.operation.items=3")
	same(t, "under the caller", names(tel.children(caller.SpanContext())), []string{"Len Jobs", "All Jobs", "All Jobs"})
}

func TestASharedPipelineIsUnderOneOfItsCallers(t *testing.T) {
	t.Parallel()
	tel, rdb := newTelemetry(t), redistest.Start(t).Client()
	tel.instrument(rdb)
	rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
		time.Sleep(10 * time.Millisecond) // Callers line up meanwhile.
		return send()
	}))
	levels := open(t, rdb, kinds.OpenLevels, tel.option, shard.WithAutoPipeline())
	check(t, levels.Set(t.Context(), 1, 1))

	const callers = 100
	var running sync.WaitGroup
	for range callers {
		running.Go(func() { _, _ = levels.Get(t.Context(), 1) })
	}
	running.Wait()

	gets := tel.named("Get Levels")
	same(t, "the spans of Get", len(gets), callers)
	var underGets []string
	for _, get := range gets {
		underGets = append(underGets, names(tel.children(get.SpanContext))...)
	}
	isPipeline := func(name string) bool { return strings.HasPrefix(name, "redis.pipeline bitfield_ro") }
	if !slices.ContainsFunc(underGets, isPipeline) {
		t.Errorf("no shared pipeline is among %q", underGets)
	}
}

func TestALoadStaysUnderTheCallThatBeganIt(t *testing.T) {
	t.Parallel()
	tel, rdb := newTelemetry(t), redistest.Start(t).Client()
	tel.instrument(rdb)
	pages := open(t, rdb, kinds.OpenPages, tel.option)

	first, giveUp := context.WithCancel(t.Context())
	release := make(chan struct{})
	load := func(ctx context.Context, _ string) (string, error) {
		_, span := tel.start(ctx, "query")
		defer span.End()
		giveUp()
		<-release
		return secret, nil
	}
	_, _ = pages.GetOrLoad(first, secret, load)
	began := tel.last("GetOrLoad Pages") // It has ended, though its load has not.
	same(t, "the error's type", texts(began.Attributes)["error.type"], "canceled")

	close(release)
	check(t, errOf(pages.GetOrLoad(t.Context(), secret, load)))
	same(t, "the number of loads", len(tel.named("query")), 1)
	same(t, "the load's parent", tel.last("query").Parent.SpanID(), began.SpanContext.SpanID())
}
