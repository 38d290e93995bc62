-- Runs one command on a key.
local key = KEYS[1]
local verb = ARGV[1]

return redis.call(verb, key, unpack(ARGV, 2))
