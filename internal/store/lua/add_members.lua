-- Adds to a ZSET, which it creates if need be. Each member comes after its score.
local key = KEYS[1]
local expiresAt = ARGV[1]
local firstScore = 2

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

require('call_in_chunks')('ZADD', key, ARGV, firstScore)
deadline.apply(key, expiresAt)
return 1
