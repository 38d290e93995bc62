-- Reads a shard of the generation that a move is leaving. Returns the reply for the client, and the
-- shard's state: 'absent', 'live', 'frozen', 'buried' or 'foreign'.
--
-- The reply is the shard's content, which is empty if the shard is absent. It is 0 for a tombstone, and
-- an error for a foreign key.
return function(key, liveType, frozenType, nextTag)
  local redisType = redis.call('TYPE', key).ok
  if redisType == 'none' then return {}, 'absent' end
  if redisType == liveType then return require('read_content')(key, liveType), 'live' end
  if redisType ~= frozenType then return 0, 'buried' end

  local frozen = require('frozen')[frozenType]
  if frozen.tag(key) ~= nextTag then
    return redis.error_reply('CORRUPT ' .. key .. ' is a foreign ' .. frozenType), 'foreign'
  end
  return frozen.content(key), 'frozen'
end
