-- Deletes a live shard that holds only its marker and perhaps the time of its next purge. Replies 1 if it
-- did, and otherwise 0.
local key = KEYS[1]

if redis.call('TYPE', key).ok ~= 'hash' or redis.call('HEXISTS', key, '') == 0 then return 0 end
if redis.call('HLEN', key) > 1 + redis.call('HEXISTS', key, '+') then return 0 end
return redis.call('UNLINK', key)
