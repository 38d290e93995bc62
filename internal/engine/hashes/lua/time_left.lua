-- Replies with the milliseconds that an entry has left to live, or 0 if there is no such entry.
local key = KEYS[1]
local ttl, uuidKeys, field = ARGV[1], ARGV[2] == '1', ARGV[3]

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)

local value, deadline = entries.load(field)
if value == 0 then return redis.error_reply('CORRUPT ' .. key .. ' holds a value that is cut short') end
return value and entries.ticks.millisUntil(deadline) or 0
