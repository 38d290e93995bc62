-- Counts elements. Replies nil if the HyperLogLog is absent, so that the client creates it with its deadline.
local key = KEYS[1]
local elements = ARGV

if redis.call('EXISTS', key) == 0 then return false end
return redis.call('PFADD', key, unpack(elements))
