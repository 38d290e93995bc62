-- Replaces all the elements of a shard if its marker is as expected. Replies '1' if it did, and otherwise '0'.
-- The key is never absent, and keeps its expiry.
local key = KEYS[1]
local buckets, expected = ARGV[1], ARGV[2]
local firstElement = 3

local count, marker = require('read_marker')(key, buckets)
if not count then return marker end
if marker ~= expected then return '0' end
require('call_in_chunks')('RPUSH', key, ARGV, firstElement)
redis.call('LTRIM', key, buckets + 1, -1)
return '1'
