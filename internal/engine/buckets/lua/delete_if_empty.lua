-- Deletes a live shard that holds no entry. Replies 1 if it did, and otherwise 0.
local key = KEYS[1]

if redis.call('TYPE', key).ok ~= 'list' or string.sub(redis.call('LINDEX', key, -1), 1, 2) ~= '0:' then return 0 end
if table.concat(redis.call('LRANGE', key, 0, -2)) ~= '' then return 0 end
return redis.call('UNLINK', key)
