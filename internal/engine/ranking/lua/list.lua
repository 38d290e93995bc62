-- Replies with the state and the first members of an end, each followed by its score. Unlike the plain
-- command's, this reply has the same shape in both versions of the protocol.
local key = KEYS[1]
local members = ARGV[1]

return redis.call('ZRANGE', key, 0, members, 'WITHSCORES')
