-- Lists a partition in its collection's index, and replies 1 if that changed the index.
--
-- For a partition that is listed already it writes nothing, so that reads go on at maxmemory. Each new
-- partition removes some that have expired, unless the server does not tell the time.
local key = KEYS[1]
local expiresAt, name = ARGV[1], ARGV[2]

local listed = redis.call('ZSCORE', key, name)
if listed and tonumber(listed) == tonumber(expiresAt) then return 0 end
redis.call('ZADD', key, expiresAt, name)

if redis.call('ZCOUNT', key, '(0', '+inf') == 0 then return 1 end
local time = redis.pcall('TIME')
if time.err then return 1 end

local now = time[1] .. '000'
for _, expired in ipairs(redis.call('ZRANGEBYSCORE', key, '(0', now, 'LIMIT', 0, 64)) do
  redis.call('ZREM', key, expired)
end
return 1
