-- Replies with the score of an index's marker, or nil, and then with the members and scores that follow
-- a member. It needs no cursor, so the next page may come from another server.
--
-- If that member has gone, the page starts at the first member with its score.
local key = KEYS[1]
local marker, count, lastName, lastScore = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]

local first = 0
if lastName then
  local score = redis.call('ZSCORE', key, lastName)
  if score and tonumber(score) == tonumber(lastScore) then
    first = redis.call('ZRANK', key, lastName) + 1
  else
    first = redis.call('ZCOUNT', key, '-inf', '(' .. lastScore)
  end
end
local page = redis.call('ZRANGE', key, string.format('%d', first), string.format('%d', first + count - 1), 'WITHSCORES')
return {redis.call('ZSCORE', key, marker), page}
