-- Looks keys up for one version. Its result for a key is a record or a token, followed by its flags, or nothing for a
-- miss. It replies with the result of its only key, or else with a list of those of the keys that it came to.
--
-- Each argument costs a hit about 1%, so the first one has many parts: a byte each for the mode, for the version and for
-- whether there are counts to add; a new token; and, with spaces between them, the time to live, those hits and misses,
-- and the shard's settings. Each key takes two more arguments. The modes are:
--
--   peek     writes nothing
--   mark     marks each value that it finds
--   claim    also gives the new token to a key that has neither a value nor a token
--   reclaim  gives it to a key that has a value too
local key, request = KEYS[1], ARGV[1]
local tokenAt, textAt, firstKey = 4, 12, 2
local peek, claim, reclaim = 0, 2, 3
local markBit, tokenBit = 128, 64
local maxBytes = 262144

local mode, version, hasCounts = string.byte(request, 1, 3)
local time = require('server_time')()
local now = time[1] * 100 + time[2] / 10000
local readBucket, findLive = require('read_bucket'), require('find_live')
local sub = string.sub

local function openShard()
  return require('open_cache')(key, string.match(sub(request, textAt), '%d+ %d+ %d+ (.+)'))
end

local found, results, bytes, shard = '', #ARGV > firstKey + 1 and {}, 0, nil
for i = firstKey, #ARGV, 2 do
  local index, storedKey = ARGV[i], ARGV[i + 1]
  local bucket = readBucket(key, index) or ''
  local recordAt, flagsAt, flags = findLive(bucket, storedKey, version, now)
  if flags and (mode ~= reclaim or flags % markBit >= tokenBit) then
    found = sub(bucket, recordAt, flagsAt)
    if flags < markBit and mode ~= peek then
      -- A server that refuses the write can still serve the hit.
      redis.pcall('LSET', key, index, sub(bucket, 1, flagsAt - 1) .. string.char(flags + markBit) .. sub(bucket, flagsAt + 1))
    end
  elseif mode >= claim then
    local ttl = string.match(sub(request, textAt), '%d+')
    found = sub(request, tokenAt, textAt - 1) .. string.char(markBit + tokenBit + version)
    shard = shard or openShard()
    shard.take(index, storedKey, version)
    shard.store(require('uvarint').encode(#storedKey + #found) .. storedKey .. found, ttl)
  else
    found = ''
  end
  if results then results[#results + 1] = found end
  bytes = bytes + #bucket
  if bytes > maxBytes or shard and shard.isSpent() then break end
end
if hasCounts == 1 then
  shard = shard or openShard()
  shard.count(string.match(sub(request, textAt), '%d+ (%d+) (%d+)'))
end
if shard then shard.close() end
return results or found
