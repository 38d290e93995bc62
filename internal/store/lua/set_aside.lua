-- Keeps a record that a move cannot take along.
local key = KEYS[1]
local expiresAt, field, record = ARGV[1], ARGV[2], ARGV[3]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

redis.call('HSET', key, field, record)
deadline.apply(key, expiresAt)
return 1
