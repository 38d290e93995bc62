-- Reads a segment from a position on. The deadline and the side are not used.
local endsKey, segmentKey = KEYS[1], KEYS[2]
local segmentSize, segment, position = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[5])

local list, damage = require('read_list')(endsKey, segmentKey, segmentSize, segment)
if not list then return damage end
damage = list.checkSegment()
if damage then return damage end

return list.reply(redis.call('LRANGE', segmentKey, math.max(0, position - list.segmentFirst), -1))
