-- Zeroes a record, and replies '1' if it was not zero and otherwise '0'.
local key = KEYS[1]
local markerAt, offset, zeroRecord = ARGV[1], ARGV[2], ARGV[3]

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

if redis.call('GETRANGE', key, offset, offset + #zeroRecord - 1) == zeroRecord then return '0' end
redis.call('SETRANGE', key, offset, zeroRecord)
return '1'
