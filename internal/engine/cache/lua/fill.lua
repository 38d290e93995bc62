-- Replaces the token of each key with an entry, if that token is still there and the entry is not empty. Replies with an
-- outcome for each key that it came to: '1' if it had the token, and otherwise '0'. Each key takes four arguments.
local key = KEYS[1]
local settings, hits, misses = ARGV[1], ARGV[2], ARGV[3]
local version, ttl = tonumber(ARGV[4]), ARGV[5]
local firstKey = 6
local markBit, tokenBit = 128, 64

local shard = require('open_cache')(key, settings)
local readBucket, findLive = require('read_bucket'), require('find_live')
local outcomes = ''
for i = firstKey, #ARGV, 4 do
  local index, storedKey, entry, token = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  local bucket = readBucket(key, index) or ''
  local recordAt, flagsAt, flags = findLive(bucket, storedKey, version, shard.now)
  local hasToken = flags and flags % markBit >= tokenBit and string.sub(bucket, recordAt, flagsAt - 1) == token
  if hasToken and entry ~= '' then
    shard.take(index, storedKey, version)
    shard.store(entry, ttl)
  end
  outcomes = outcomes .. (hasToken and '1' or '0')
  if shard.isSpent() then break end
end
shard.count(hits, misses)
shard.close()
return outcomes
