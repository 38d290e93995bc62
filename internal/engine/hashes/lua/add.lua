-- Adds to an integer inside a fixed-width value, which starts as zeroValue. The module apply_step
-- describes the step and the reply.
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

local sum, reply = require('apply_step')(value, unpack(ARGV, firstOfStep))
if sum then entries.put(field, deadline .. sum) end
return reply
