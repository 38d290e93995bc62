-- Deletes a live shard that holds only its marker. Replies 1 if it did, and otherwise 0.
local key = KEYS[1]
local marker = ARGV[1]

if redis.call('TYPE', key).ok ~= 'set' or redis.call('SISMEMBER', key, marker) == 0 then return 0 end
if redis.call('SCARD', key) > 1 then return 0 end
return redis.call('UNLINK', key)
