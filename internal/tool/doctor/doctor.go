// Package doctor looks for what is wrong with a server's collections and settings. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// Report is what an examination found.
type Report struct {
	Stores    []Summary `json:"stores"`
	Findings  []Finding `json:"findings"`
	Unchecked []string  `json:"unchecked"` // each with the reason
}

// Summary describes a collection or a partition.
type Summary struct {
	Name     string `json:"name"`
	Entries  int64  `json:"entries"`
	Capacity int64  `json:"capacity"`
	Shards   int64  `json:"shards"`
	Largest  int64  `json:"largest_shard"`
	Bytes    int64  `json:"bytes"`
}

// Finding is one fault.
type Finding struct {
	Code    string `json:"code"`
	Subject string `json:"subject"` // a collection, a partition or a server
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

// Scope is what to examine.
type Scope struct {
	Namespace *string // nil for all
	Prefix    string  // empty for all

	// Narrow may pick one partition of a collection.
	Narrow func(*dynamic.Collection) (*dynamic.Collection, error)
	// Step is told of each collection or partition before it is examined.
	Step func(name string)
}

type exam struct {
	Report
	Scope
	rdb      redis.UniversalClient
	expiring bool // some collection has keys that expire
}

// Examine returns an error only if it cannot go on.
func Examine(ctx context.Context, rdb redis.UniversalClient, scope Scope) (*Report, error) {
	client, err := wire.NewReader(rdb)
	if err != nil {
		return nil, err
	}
	e := &exam{Scope: scope, rdb: rdb, Report: Report{Stores: []Summary{}, Findings: []Finding{}, Unchecked: []string{}}}
	places, err := e.places(ctx, client)
	for i := 0; err == nil && i < len(places); i++ {
		err = e.collection(ctx, places[i])
	}
	if err == nil {
		err = e.servers(ctx)
	}
	return &e.Report, err
}

// shardKey matches the end of a key that only a numbered shard is likely to have.
var shardKey = regexp.MustCompile(`::[a-z2-7]{6}:\d+$`)

// places finds the collections in scope, by their manifests or, where that is lost, by their shards.
func (e *exam) places(ctx context.Context, client *wire.Client) ([]dynamic.Place, error) {
	found := map[dynamic.Place]bool{}
	err := client.Scan(ctx, "*:*:*:*", func(key string) bool {
		k, ok := keyspace.Parse(key)
		if ok && (e.Namespace == nil || *e.Namespace == k.Namespace) &&
			(e.Prefix == k.Prefix || e.Prefix == "" && (k.Tag == keyspace.Meta && k.Leaf == "manifest" || shardKey.MatchString(key))) {
			found[dynamic.Place{Namespace: k.Namespace, Prefix: k.Prefix}] = true
		}
		return true
	})
	if err == nil && e.Prefix != "" && len(found) == 0 {
		err = fmt.Errorf("%w %s", dynamic.ErrNoCollection, keyspace.Escape(e.Prefix))
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b dynamic.Place) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Prefix, b.Prefix))
	}), err
}

func (e *exam) collection(ctx context.Context, place dynamic.Place) error {
	p := patient{exam: e, place: place, name: keyspace.Collection(place.Namespace, place.Prefix).String()}
	c, err := dynamic.Open(ctx, e.rdb, place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})
	if errors.Is(err, fault.ErrNotFound) {
		p.find("no-manifest", "it has keys but no manifest",
			"start a program that writes to it, which restores the manifest if it can; or "+p.command("drop"))
		return nil
	}
	if err == nil {
		c, err = e.Narrow(c)
	}
	if err != nil {
		return p.diagnose(err)
	}
	e.expiring = e.expiring || c.Spec.Retention > 0 || c.Spec.TTL > 0 && !c.Spec.Layout.Expires
	if err := p.diagnose(p.strays(ctx, c)); err != nil {
		return err
	}
	return p.diagnose(c.ForEachPartition(ctx, func(s *store.Store) error {
		part := patient{exam: e, place: place, name: s.Name.String()}
		e.Step(part.name)
		return part.diagnose(part.examine(ctx, s))
	}))
}

// patient is a collection or one partition.
type patient struct {
	*exam
	place dynamic.Place
	name  string
}

func (p patient) find(code, problem, remedy string) {
	p.Findings = append(p.Findings, Finding{Code: code, Subject: p.name, Problem: problem, Remedy: remedy})
}

// diagnose makes a finding of an error that the data is to blame for, and returns any other.
func (p patient) diagnose(err error) error {
	switch {
	case errors.Is(err, fault.ErrCorrupt):
		p.find("damaged", err.Error(), "restore it from a backup; or "+p.command("drop"))
	case errors.Is(err, fault.ErrLayoutMismatch):
		p.find("layout", err.Error(), "upgrade shardgen, or use the application's own version of it")
	case errors.Is(err, convert.ErrNeedsApplication):
		p.find("unfinished-migration", "its entries are in a layout that only the application can convert", "call Migrate in the application")
	default:
		return err
	}
	return nil
}

// command writes a call of shardgen on the collection, fit for a shell.
func (p patient) command(name string, flags ...string) string {
	words := append([]string{"shardgen", name}, flags...)
	if p.place.Namespace != "" {
		words = append(words, "--namespace="+quote(p.place.Namespace))
	}
	if strings.HasPrefix(p.place.Prefix, "-") {
		return strings.Join(append(words, "--", quote(p.place.Prefix)), " ")
	}
	return strings.Join(slices.Insert(words, 2, quote(p.place.Prefix)), " ")
}

func quote(word string) string {
	if keyspace.Escape(word) == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
