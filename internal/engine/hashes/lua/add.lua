-- Adds to an integer inside a fixed-width value, which starts as zeroValue. Replies with a list of the new
-- value, or with 0 on overflow. The module add_to_field describes the step.
local key = KEYS[1]
local ttl, uuidKeys, field, zeroValue = ARGV[1], ARGV[2] == '1', ARGV[3], ARGV[4]
local firstOfStep = 5

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local value, deadline = entries.load(field)
value = value or zeroValue
if value == 0 or #value ~= #zeroValue then
  return redis.error_reply('CORRUPT ' .. key .. ' holds a value of the wrong length')
end

value = require('add_to_field')(value, unpack(ARGV, firstOfStep))
if not value then return 0 end
entries.put(field, deadline .. value)
return {value}
