package hashes

import (
	"cmp"
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A deadline is stored with the value, and not as the field's TTL, because Redis 7.0 has none and on
// Valkey one makes the shard a hashtable.

// expiringLua defines load and fresh for entries that expire. It takes the last two arguments: the
// time to live in milliseconds, and whether the keys are UUIDs.
const expiringLua = `
local uuids = table.remove(ARGV) == '1'
local ttl = table.remove(ARGV) / 10
local time = redis.call('TIME')
local now = time[1] * 100 + time[2] / 10000
local fresh, ticks = '', math.ceil(now + ttl)
for i = 1, 5 do
  fresh, ticks = string.char(ticks % 256) .. fresh, math.floor(ticks / 256)
end
local function due(value)
  local a, b, c, d, e = string.byte(value, 1, 5)
  return e and (((a * 256 + b) * 256 + c) * 256 + d) * 256 + e
end
local function load(field)
  local value = get(field)
  if not value or value == 0 then return value, fresh end
  local deadline = due(value)
  if not deadline then return 0 end
  if deadline <= now then return false, fresh end
  return string.sub(value, 6), string.sub(value, 1, 5)
end`

// sweepLua defines sweep, which removes the expired entries and returns the earliest deadline left.
const sweepLua = `
local function sweep()
  local all, earliest = redis.call('HGETALL', key), now + ttl
  for i = 1, #all, 2 do
    local field = all[i]
    if field ~= '' and (string.byte(field) ~= 43 or uuids and #field == 16) then
      local deadline = due(all[i + 1]) or earliest
      if deadline <= now then remove(field) else earliest = math.min(earliest, deadline) end
    end
  end
  return earliest
end`

// tidyLua sweeps once an entry has been expired for an eighth of the time to live. That bounds both
// the dead weight and the share of writes that pay for a sweep.
const tidyLua = sweepLua + `
local noted = tonumber(redis.call('HGET', key, '+') or '0') or 0
local later = math.ceil(math.min(noted > now and noted or sweep() + ttl / 8, now + ttl + ttl / 8))
if later ~= noted then redis.pcall('HSET', key, '+', string.format('%.0f', later)) end`

var (
	expiring    = newScripts(expiringLua, tidyLua, "")
	sweepScript = wire.NewScript(guard, getLua, putLua, expiringLua, sweepLua, `sweep() return 1`)
)

func (t Table) scripts(b store.Batch) *scripts {
	if t.LayoutOf(b.Gen).Expires {
		return expiring
	}
	return lasting
}

// timed ends a script's arguments with those that [expiringLua] needs, where entries expire.
func (t Table) timed(b store.Batch, command *wire.Command) *wire.Command {
	if !t.LayoutOf(b.Gen).Expires {
		return command
	}
	return command.Add(store.Milliseconds(t.ttl()), t.KeyType.Class == keytype.UUID)
}

// ttl is capped by a century, so that a deadline fits its five bytes. A program that has dropped ttl
// uses that too, while its store still has one.
func (t Table) ttl() time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return min(cmp.Or(t.TTL, t.Spec.TTL, century), century)
}

// PutUntil is like [Table.Put] for entries that expire, each at its own deadline or, for 0, after the
// time to live from now on.
func (t Table) PutUntil(ctx context.Context, entries []store.Entry, now int64) store.Failures {
	keys, values := make([]keytype.Key, len(entries)), make([][]byte, len(entries))
	for i, e := range entries {
		keys[i], values[i] = e.Key, append([]byte(t.deadline(e, now)), seal(e.Key, e.Value)...)
	}
	return t.Write(ctx, &store.Op{
		Keys: keys, Items: route.LastOfEach(keys), Limit: limitFor(keys, values), Creates: true, Layout: t.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			command := expiring.putWhole.On(b.Key)
			for _, item := range b.Items {
				command.Add(field(t.KeyType, b.Gen, keys[item]), values[item])
			}
			return t.timed(b, command)
		},
	})
}

// Maintain implements [store.Maintainer]: it removes the expired entries of every shard.
func (t Table) Maintain(ctx context.Context, g *store.Generation) error {
	if !t.LayoutOf(g).Expires {
		return nil
	}
	for _, err := range t.Walk(ctx, func(p *store.Section) *wire.Command {
		if !t.LayoutOf(p.Gen).Expires {
			return nil
		}
		return t.timed(store.Batch{Gen: p.Gen}, sweepScript.On(p.Key))
	}) {
		if err != nil {
			return err
		}
	}
	return nil
}
