-- Pops up to count items from the segment at one end.
local endsKey, segmentKey = KEYS[1], KEYS[2]
local expiresAt, segmentSize, segment, front = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == 'front'
local count = ARGV[5]

local refusal = require('deadline').check(expiresAt)
if refusal then return refusal end
local list, damage = require('read_list')(endsKey, segmentKey, segmentSize, segment)
if not list then return damage end

if list.first == list.last then return list.reply({}) end
if not list.holds(front and list.first or list.last - 1) then return list.reply() end
damage = list.checkSegment()
if damage then return damage end

local items = redis.call(front and 'LPOP' or 'RPOP', segmentKey, count)
list.move(front, -#items)
return list.reply(items)
