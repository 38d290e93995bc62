-- Adds to an integer inside a record. Replies with a list of the new record, or with 0 on overflow. The
-- module add_to_field describes the step.
local key = KEYS[1]
local markerAt, firstByte, lastByte = ARGV[1], ARGV[2], ARGV[3]
local firstOfStep = 4

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

local old = redis.call('GETRANGE', key, firstByte, lastByte)
local new = require('add_to_field')(old, unpack(ARGV, firstOfStep))
if not new then return 0 end
redis.call('SETRANGE', key, firstByte, new)
return {new}
