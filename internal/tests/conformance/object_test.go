package conformance

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

type objectRepository[K any, P ~int] interface {
	keyed[K, Profile]
	Set(context.Context, K, Profile) error
	GetProperties(context.Context, K, ...P) (Profile, error)
	SetProperties(context.Context, K, Profile, ...P) error
	GetTown(context.Context, K) (Town, error)
	SetTown(context.Context, K, Town) error
	GetPhoto(context.Context, K) ([]byte, error)
	SetPhoto(context.Context, K, []byte) error
}

// copiers copy one property each. Every object of the schema numbers them alike.
var copiers = map[MembersProperty]func(to, from *Profile){
	MembersActive: func(to, from *Profile) { to.Active = from.Active },
	MembersRegion: func(to, from *Profile) { to.Region = from.Region },
	MembersTown:   func(to, from *Profile) { to.Town = from.Town },
	MembersClub:   func(to, from *Profile) { to.Club = from.Club },
	MembersLevel:  func(to, from *Profile) { to.Level = from.Level },
	MembersParts:  func(to, from *Profile) { to.Parts = from.Parts },
	MembersName:   func(to, from *Profile) { to.Name = from.Name },
	MembersPhoto:  func(to, from *Profile) { to.Photo = from.Photo },
	MembersMotto:  func(to, from *Profile) { to.Motto = from.Motto },
}

func profile(r *run) Profile {
	if r.IntN(8) == 0 {
		return Profile{}
	}
	c := cell(r)
	return Profile{
		Active: c.Active, Region: c.Region, Town: c.Town, Club: c.Club, Level: c.Level,
		Parts: pick(r, [16]int64{}, [16]int64{signed(r), 15: signed(r)}),
		Name:  pick(r, "", "0", "007"), Photo: filler(r, 600), Motto: strings.Repeat("m", pick(r, 0, 63, 64)),
	}
}

func copyProperties[P ~int](to, from *Profile, properties []P) {
	for _, p := range properties {
		copiers[MembersProperty(p)](to, from)
	}
}

// assign is the model of SetProperties.
func assign[P ~int](to, from Profile, properties ...P) Profile {
	has := func(p MembersProperty) bool { return slices.Contains(properties, P(p)) }
	brought := has(MembersTown) && from.Town != 0 || has(MembersClub) && from.Club != 0
	if has(MembersRegion) || brought && to.Region != from.Region {
		to.Region = from.Region
		to.Town = 0
		to.Club = 0
	}
	copyProperties(&to, &from, properties)
	return to
}

func objectKind[R objectRepository[K, P], P ~int, K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		m := newTable(r, key, profile, nil)
		return func(repo R) machine {
			machine := keyedMachine(r, repo, m, repo.Set)
			maps.Copy(machine.steps, propertySteps(r, repo, m))
			return machine
		}
	}
}

func propertySteps[K comparable, P ~int](r *run, repo objectRepository[K, P], m *tableModel[K, Profile]) map[string]func() {
	property := func() P { return P(pick(r, slices.Sorted(maps.Keys(copiers))...)) }
	edit := func(change func(K, Profile) []P) func() {
		return func() {
			key := m.key()
			value := m.value()
			m.set(key, assign(m.entries[key], value, change(key, value)...))
			got(repo.Get(r.ctx, key)).is(r, m.entries[key])
		}
	}
	return map[string]func(){
		"GetProperties": func() {
			key := m.key()
			properties := some(r, 5, property)
			stored, ok := m.get(key)
			var want Profile
			copyProperties(&want, &stored, properties)
			if slices.Contains(properties, P(MembersTown)) || slices.Contains(properties, P(MembersClub)) {
				want.Region = stored.Region
			}
			got(repo.GetProperties(r.ctx, key, properties...)).isOr(r, want, ok, shard.ErrNotFound)
		},
		"get one property": func() {
			key := m.key()
			want, ok := m.get(key)
			got(repo.GetTown(r.ctx, key)).isOr(r, want.Town, ok, shard.ErrNotFound)
			got(repo.GetPhoto(r.ctx, key)).isOr(r, want.Photo, ok, shard.ErrNotFound)
		},
		"SetProperties": edit(func(key K, value Profile) []P {
			properties := some(r, 5, property)
			r.ok(repo.SetProperties(r.ctx, key, value, properties...))
			return properties
		}),
		"SetTown": edit(func(key K, value Profile) []P {
			r.ok(repo.SetTown(r.ctx, key, value.Town))
			return []P{P(MembersTown)}
		}),
		"SetPhoto": edit(func(key K, value Profile) []P {
			r.ok(repo.SetPhoto(r.ctx, key, value.Photo))
			return []P{P(MembersPhoto)}
		}),
		"refused": func() {
			r.fails(repo.SetProperties(r.ctx, m.key(), m.value(), property(), 99), shard.ErrOutOfRange)
			r.fails(repo.SetPhoto(r.ctx, m.key(), make([]byte, 601)), shard.ErrOutOfRange)
		},
	}
}

func TestObjectByText(t *testing.T) {
	conform(t, whole(OpenMembers, MembersV1, objectKind[*Members, MembersProperty](text)))
}

func TestExpiringObjectByUUID(t *testing.T) {
	conform(t, whole(OpenGuests, GuestsV1, objectKind[*Guests, GuestsProperty](device)))
}

func TestPartitionedObject(t *testing.T) {
	conform(t, daily(OpenDailyMembers, DailyMembersV1, objectKind[*DailyMembersPartition, DailyMembersProperty](account)))
}
