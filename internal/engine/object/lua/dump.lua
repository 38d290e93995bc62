-- Replies with an object's deadline in Unix milliseconds, or 0, and its content. Replies nil if there is no object.
local key = KEYS[1]

local content = redis.call('HGETALL', key)
if #content == 0 then return false end
return {math.max(0, redis.call('PEXPIRETIME', key)), content}
