-- Deletes the segment at the front, whatever is in it. The deadline and the side are not used.
local endsKey, segmentKey = KEYS[1], KEYS[2]
local segmentSize, segment = tonumber(ARGV[2]), tonumber(ARGV[3])
local front = true

local list, damage = require('read_list')(endsKey, segmentKey, segmentSize, segment)
if not list then return damage end

if list.first == list.last then return list.reply({}) end
if not list.holds(list.first) then return list.reply() end

redis.call('UNLINK', segmentKey)
list.move(front, -list.segmentLength)
return list.reply({})
