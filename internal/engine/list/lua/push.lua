-- Pushes at most a segment of items. Those that do not fit the segment at that end go to the next one out.
local endsKey, segmentKey, nextSegmentKey = KEYS[1], KEYS[2], KEYS[3]
local expiresAt, segmentSize, segment, front = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == 'front'
local firstItem = 5

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end
local list, damage = require('read_list')(endsKey, segmentKey, segmentSize, segment)
if not list then return damage end

local position = front and list.first - 1 or list.last
if not list.holds(position) then return list.reply() end
damage = list.checkSegment()
if damage then return damage end

local count = #ARGV - firstItem + 1
local room = front and position - segment * segmentSize + 1 or (segment + 1) * segmentSize - position
local fitting = math.min(count, room)
if fitting < count and redis.call('EXISTS', nextSegmentKey) == 1 then
  return redis.error_reply('CORRUPT ' .. nextSegmentKey .. ' lies past the end')
end

local push = front and 'LPUSH' or 'RPUSH'
redis.call(push, segmentKey, unpack(ARGV, firstItem, firstItem + fitting - 1))
deadline.apply(segmentKey, expiresAt)
if fitting < count then
  redis.call(push, nextSegmentKey, unpack(ARGV, firstItem + fitting, #ARGV))
  deadline.apply(nextSegmentKey, expiresAt)
end
list.move(front, count)
deadline.apply(endsKey, expiresAt)
return list.reply({})
