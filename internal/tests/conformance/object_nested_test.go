package conformance

import (
	"context"
	"encoding/json"
	"net/netip"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

func attachment(r *run) Attachment {
	return Attachment{Name: longText(pick(r, 0, 1, 61, 100)), Size: unsigned(r)}
}

// dossier has properties that are zero, that are present and empty, and that take one hash field or several.
func dossier(r *run) Dossier {
	return Dossier{
		Home:        pick(r, Waypoint{}, waypoint(r)),
		Cover:       pick(r, shard.Optional[Attachment]{}, shard.Some(Attachment{}), shard.Some(attachment(r))),
		Attachments: orNil(some(r, pick(r, 1, 5), func() Attachment { return pick(r, Attachment{}, attachment(r)) })),
		Grades:      orNil(some(r, pick(r, 1, 100), func() uint8 { return pick[uint8](r, 0, 0, 127) })),
		Contacts:    asSet(some(r, pick(r, 1, 100), func() int32 { return pick(r, 0, int32(r.Uint32())) })),
		Nickname:    pick(r, shard.Optional[string]{}, shard.Some(longText(pick(r, 0, 62, 63)))),
		Views:       unsigned(r),
		Address:     pick(r, netip.Addr{}, netip.IPv4Unspecified(), netip.IPv6Unspecified(), netip.MustParseAddr("2001:db8::1")),
		Extra:       pick(r, nil, json.RawMessage("0"), json.RawMessage(`{"a": "`+longText(pick(r, 55, 150))+`"}`)),
	}
}

// propertyStep reads one property alone, sets it alone, and expects the other properties to stay as they were.
func propertyStep[T any](r *run, repo *Dossiers, m *tableModel[int64, Dossier], property func(*Dossier) *T,
	get func(context.Context, int64) (T, error), set func(context.Context, int64, T) error,
) func() {
	return func() {
		for range 3 {
			key := m.key()
			want, ok := m.get(key)
			got(get(r.ctx, key)).isOr(r, *property(&want), ok, shard.ErrNotFound)
			source := m.value()
			value := *property(&source)
			r.ok(set(r.ctx, key, value))
			*property(&want) = value
			m.set(key, want)
			got(get(r.ctx, key)).is(r, value)
			got(repo.Get(r.ctx, key)).is(r, want)
		}
	}
}

func TestObjectWithNestedProperties(t *testing.T) {
	conform(t, tableSubject(signed, dossier, nil, func(r *run, m *tableModel[int64, Dossier], o []shard.Option) machine {
		repo := got(OpenDossiers(r.ctx, r.rdb, DossiersV1, o...)).must(r)
		machine := keyedMachine(r, repo, m, repo.Set)
		steps := machine.steps
		steps["home"] = propertyStep(r, repo, m, func(d *Dossier) *Waypoint { return &d.Home }, repo.GetHome, repo.SetHome)
		steps["cover"] = propertyStep(r, repo, m, func(d *Dossier) *shard.Optional[Attachment] { return &d.Cover }, repo.GetCover, repo.SetCover)
		steps["attachments"] = propertyStep(r, repo, m, func(d *Dossier) *[]Attachment { return &d.Attachments }, repo.GetAttachments, repo.SetAttachments)
		steps["grades"] = propertyStep(r, repo, m, func(d *Dossier) *[]uint8 { return &d.Grades }, repo.GetGrades, repo.SetGrades)
		steps["contacts"] = propertyStep(r, repo, m, func(d *Dossier) *[]int32 { return &d.Contacts }, repo.GetContacts, repo.SetContacts)
		steps["nickname"] = propertyStep(r, repo, m, func(d *Dossier) *shard.Optional[string] { return &d.Nickname }, repo.GetNickname, repo.SetNickname)
		steps["views"] = propertyStep(r, repo, m, func(d *Dossier) *uint64 { return &d.Views }, repo.GetViews, repo.SetViews)
		steps["address"] = propertyStep(r, repo, m, func(d *Dossier) *netip.Addr { return &d.Address }, repo.GetAddress, repo.SetAddress)
		steps["extra"] = propertyStep(r, repo, m, func(d *Dossier) *json.RawMessage { return &d.Extra }, repo.GetExtra, repo.SetExtra)
		steps["refused"] = func() {
			r.fails(repo.SetGrades(r.ctx, m.key(), make([]uint8, 101)), shard.ErrOutOfRange)
			r.fails(repo.SetExtra(r.ctx, m.key(), json.RawMessage("{")), shard.ErrOutOfRange)
		}
		return machine
	}))
}
