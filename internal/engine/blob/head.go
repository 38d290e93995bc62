package blob

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A head is a HASH. Its field "" holds the current version, as [version.String] writes it. Each other
// field is the id of a version that is being written or has been replaced, and holds the time until
// which its chunks must be left alone.

// currentLua sets current, and its id and deadline, unless it has expired.
const currentLua = `
local key, time = KEYS[1], redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local current, id, deadline = redis.call('HGET', key, ''), nil, 0
if current then
  id, deadline = string.match(current, '^(%w+) (%d+) ')
  if not id then return redis.error_reply('CORRUPT ' .. key .. ' names no version') end
  deadline = tonumber(deadline)
  if deadline > 0 and deadline <= now then current = false end
end`

// writeLua takes the partition's deadline and the grace period. It defines hold(id), which protects
// a version for that period, and settle(), which forgets what is over and has the head last as long
// as what it names. Of a head that is rewritten very often it looks at a sample.
const writeLua = store.DeadlineLua + currentLua + `
local function hold(id) redis.call('HSET', key, id, string.format('%.0f', now + ARGV[2])) end
local function settle()
  local all, last
  if redis.call('HLEN', key) <= 32 then
    all, last = redis.call('HGETALL', key), 0
  else
    all, last = redis.call('HRANDFIELD', key, 16, 'WITHVALUES'), now + ARGV[2]
    local named = redis.call('HGET', key, '')
    if named then all[#all + 1], all[#all + 2] = '', named end
  end
  for i = 1, #all, 2 do
    local over = tonumber(all[i] == '' and string.match(all[i + 1], ' (%d+) ') or all[i + 1]) or 1
    if over == 0 then over = math.huge end
    if over <= now then redis.call('HDEL', key, all[i]) else last = math.max(last, over) end
  end
  if ARGV[1] ~= '0' then last = math.min(last, tonumber(ARGV[1])) end
  if last == math.huge then redis.call('PERSIST', key)
  elseif last > 0 then redis.call('PEXPIREAT', key, string.format('%.0f', last)) end
end`

var (
	currentScript = wire.NewReadScript(currentLua, `return current`)

	// holdScript takes an id, and whether it is new. It replies with the time, or with nil if a
	// version that is not new has been forgotten.
	holdScript = wire.NewScript(writeLua, `
if ARGV[4] ~= '1' and redis.call('HEXISTS', key, ARGV[3]) == 0 then return false end
hold(ARGV[3])
settle()
return now`)

	// commitScript takes an id and its version. It replies with a list of the replaced version, if
	// any, or with nil if the id has been forgotten.
	commitScript = wire.NewScript(writeLua, `
if redis.call('HEXISTS', key, ARGV[3]) == 0 then return false end
redis.call('HSET', key, '', ARGV[4])
redis.call('HDEL', key, ARGV[3])
if current then hold(id) end
settle()
return {current}`)

	deleteScript = wire.NewScript(writeLua, `
redis.call('HDEL', key, '')
if current then hold(id) end
settle()
return current`)

	// releaseScript forgets a version that its writer gives up.
	releaseScript = wire.NewScript(writeLua, `redis.call('HDEL', key, ARGV[3]) settle() return 1`)

	// heldScript answers like neededScript, and only reads.
	heldScript = wire.NewReadScript(currentLua, `
return (current and id == ARGV[3] or (tonumber(redis.call('HGET', key, ARGV[3]) or '0') or 0) > now) and 1 or 0`)

	// neededScript replies 1 if the chunks of the id that it takes must stay. After a 0 they can never
	// become current.
	neededScript = wire.NewScript(writeLua, `
if ARGV[3] ~= '' and (tonumber(redis.call('HGET', key, ARGV[3]) or '0') or 0) <= now then redis.call('HDEL', key, ARGV[3]) end
settle()
return current and id == ARGV[3] and 1 or redis.call('HEXISTS', key, ARGV[3])`)
)

// version describes one complete value.
type version struct {
	id       string
	deadline int64 // in Unix milliseconds, or 0
	size     int64
	payload  int64  // bytes of the value in each chunk but the last
	checksum uint64 // of the chunks' checksums
}

const versionFormat = "%s %d %d %d %x"

func (v version) String() string {
	return fmt.Sprintf(versionFormat, v.id, v.deadline, v.size, v.payload, v.checksum)
}

func (v version) chunks() int64 { return (v.size + v.payload - 1) / v.payload }

func parseVersion(key, text string) (v version, err error) {
	_, err = fmt.Sscanf(text, versionFormat, &v.id, &v.deadline, &v.size, &v.payload, &v.checksum)
	if err != nil || v.String() != text || v.size < 0 || v.size > sizeLimit || v.payload < 1 || v.payload > sizeLimit {
		return v, store.Damaged(key, "names no version")
	}
	return v, nil
}

// head is one blob's head key.
type head struct {
	Blobs
	gen *store.Generation
	key string
}

func (h head) script(s *wire.Script, args ...any) *wire.Command {
	return s.On(h.key, h.gen.Deadline, store.Milliseconds(h.Grace())).Add(args...)
}

func (h head) current(ctx context.Context) (version, error) {
	current := currentScript.On(h.key)
	if err := h.Run(ctx, h.key, current); err != nil {
		return version{}, err
	}
	if current.Nil() {
		return version{}, fault.ErrNotFound
	}
	return parseVersion(h.key, current.Text())
}
