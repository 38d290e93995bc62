package golden

import (
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// extensibleSchema has a rigid twin for Person and for Gauge. Their fixed-width fields leave no spare bit.
const extensibleSchema = `package: people
enums:
  Country: {bits: 4, values: [DE, US]}
  City: {bits: 4, by: Country, values: {DE: [Bonn, Kiel], US: [Reno]}}
records:
  Person:
    extensible: true
    fields:
      country: Country
      city: City
      logins: uint8
      name: {type: string, max: 5}
      tags: {list: {type: string, max: 3}, max: 2}
      # more of Person
  RigidPerson:
    fields: {country: Country, city: City, logins: uint8, name: {type: string, max: 5}, tags: {list: {type: string, max: 3}, max: 2}}
  Gauge:
    extensible: true
    fields:
      level: uint8
      # more of Gauge
  RigidGauge:
    fields: {level: uint8}
  Essay:
    extensible: true
    fields:
      text: {type: string, max: 100}
  Card:
    fields:
      title: {type: string, max: 10}
      # more of Card
collections:
  People: {kind: map, key: uint32, value: Person, version: 1, capacity: 1000}
  HashedPeople: {kind: map, key: uint32, value: Person, version: 1, capacity: 1000, storage: hashes, ttl: 1h}
  CodedPeople: {kind: map, key: uint32, value: Person, version: 1, capacity: 1000, codebook: people.codebook}
  SitePeople: {kind: map, key: uint32, value: Person, version: 1, capacity: 1000, partition: {site: string}}
  RigidPersons: {kind: map, key: uint32, value: RigidPerson, version: 1, capacity: 1000}
  Gauges: {kind: map, key: uint32, value: Gauge, version: 1, capacity: 1000}
  RigidGauges: {kind: map, key: uint32, value: RigidGauge, version: 1, capacity: 1000}
  Essays: {kind: map, key: uint32, value: Essay, version: 1, capacity: 1000}
  Cards: {kind: object, key: uint32, value: Card, version: 1}
`

// peopleCodebook has a phrase that starts in the added fields and ends in the name.
const peopleCodebook = `mean: 10
"Ann"
"hello"
"lo\x03A"
`

// extensibleProgram opens each collection when it is first named, and answers each line of its input with one line. A
// line is a collection, a verb, a number and an argument. It speaks JSON, so that one source serves every state of the schema.
const extensibleProgram = `package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"

	"example.com/app/people"
)

var (
	ctx = context.Background()
	rdb = redis.NewClient(&redis.Options{Addr: os.Args[1]})
)

type request struct {
	verb, argument string
	number         uint32
}

func main() {
	handlers := map[string]func(request) (any, error){
		"People":       handler(people.OpenPeople, people.PeopleV1, serve[people.Person, *people.People]),
		"HashedPeople": handler(people.OpenHashedPeople, people.HashedPeopleV1, serve[people.Person, *people.HashedPeople]),
		"CodedPeople":  handler(people.OpenCodedPeople, people.CodedPeopleV1, serve[people.Person, *people.CodedPeople]),
		"SitePeople":   handler(people.OpenSitePeople, people.SitePeopleV1, serveSite),
		"RigidPersons": handler(people.OpenRigidPersons, people.RigidPersonsV1, serve[people.RigidPerson, *people.RigidPersons]),
		"Gauges":       handler(people.OpenGauges, people.GaugesV1, serve[people.Gauge, *people.Gauges]),
		"RigidGauges":  handler(people.OpenRigidGauges, people.RigidGaugesV1, serve[people.RigidGauge, *people.RigidGauges]),
		"Essays":       handler(people.OpenEssays, people.EssaysV1, serve[people.Essay, *people.Essays]),
		"Cards":        handler(people.OpenCards, people.CardsV1, serve[people.Card, *people.Cards]),
	}
	sentinels := map[string]error{
		"ErrLayoutMismatch": shard.ErrLayoutMismatch, "ErrMigrationPending": shard.ErrMigrationPending, "ErrOutOfRange": shard.ErrOutOfRange,
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var collection string
		var q request
		fmt.Sscan(lines.Text(), &collection, &q.verb, &q.number, &q.argument)
		value, err := handlers[collection](q)
		if err == nil {
			fmt.Printf("%+v\n", value)
			continue
		}
		name := "error"
		for sentinel, target := range sentinels {
			if errors.Is(err, target) {
				name = sentinel
			}
		}
		fmt.Printf("%s: %q\n", name, err)
	}
}

func handler[R, Pin any](open func(context.Context, redis.UniversalClient, Pin, ...shard.Option) (R, error), pin Pin,
	serve func(R, request) (any, error),
) func(request) (any, error) {
	openOnce := sync.OnceValues(func() (R, error) { return open(ctx, rdb, pin) })
	return func(q request) (any, error) {
		r, err := openOnce()
		if err != nil {
			return nil, err
		}
		return serve(r, q)
	}
}

type repository[V any] interface {
	Get(context.Context, uint32) (V, error)
	Set(context.Context, uint32, V) error
}

type updater[V any] interface {
	Update(context.Context, uint32, func(*V) error) (V, error)
}

type mover interface {
	Reshard(context.Context, ...shard.MoveOption) error
	Migrate(context.Context, ...shard.MoveOption) error
	Stats(context.Context) (shard.Stats, error)
}

func serve[V any, R repository[V]](r R, q request) (any, error) {
	change := func(value *V) error {
		decoder := json.NewDecoder(strings.NewReader(q.argument))
		decoder.DisallowUnknownFields()
		return decoder.Decode(value)
	}
	switch q.verb {
	case "get":
		return r.Get(ctx, q.number)
	case "update":
		return any(r).(updater[V]).Update(ctx, q.number, change)
	case "set":
		var value V
		if err := change(&value); err != nil {
			return nil, err
		}
		return "done", r.Set(ctx, q.number, value)
	}
	return move(any(r).(mover), q)
}

func serveSite(r *people.SitePeople, q request) (any, error) {
	if q.verb == "reshard" || q.verb == "migrate" {
		return move(r, q)
	}
	return serve[people.Person](r.In("shop"), q)
}

// move answers with the version and the storage that the store then has.
func move(r mover, q request) (_ any, err error) {
	if q.verb == "migrate" {
		err = r.Migrate(ctx)
	} else {
		err = r.Reshard(ctx, shard.Capacity(int64(q.number)), shard.Storage(layout.Storage(q.argument)))
	}
	if err != nil {
		return nil, err
	}
	stats, err := r.Stats(ctx)
	return fmt.Sprintf("v%d on %s", stats.Version, stats.Storage), err
}
`

const codebookFile = "people/people.codebook"

func newExtensibleApp(t *testing.T) app {
	t.Helper()
	a := app{gotest.New(t), t}
	a.Write(schemaFile, extensibleSchema)
	a.Write(codebookFile, peopleCodebook)
	a.Write("main.go", extensibleProgram)
	a.generate()
	return a
}

// branch copies the app's sources to a new module.
func (a app) branch(t *testing.T) app {
	t.Helper()
	branch := app{gotest.New(t), t}
	for _, name := range []string{schemaFile, lockFile, codebookFile, "main.go"} {
		branch.Write(name, a.Read(name))
	}
	return branch
}

// extended returns a branch that has added fields and raised each max, and has kept every version.
func (a app) extended(t *testing.T) app {
	t.Helper()
	branch := a.branch(t)
	branch.edit(schemaFile, `name: {type: string, max: 5}
      tags: {list: {type: string, max: 3}, max: 2}
      # more of Person`, `name: {type: string, max: 10}
      tags: {list: {type: string, max: 6}, max: 4}
      motto: {type: string, max: 200}
      stars: uint3`)
	branch.edit(schemaFile, "# more of Gauge", "peak: uint12")
	branch.edit(schemaFile, "max: 100}", "max: 20000}")
	branch.edit(schemaFile, "# more of Card", "marks: {list: uint16, max: 3}")
	branch.generate()
	return branch
}

// atVersion2 returns a branch that has widened a field of Person.
func (a app) atVersion2(t *testing.T) app {
	t.Helper()
	branch := a.branch(t)
	branch.edit(schemaFile, "      logins: uint8", "      logins: uint16")
	branch.edit(schemaFile, "value: Person, version: 1", "value: Person, version: 2")
	branch.edit("main.go", "PeopleV1", "PeopleV2")
	branch.generate()
	return branch
}
