-- Asks a shard for its marker and some members, given as a list that starts with the marker. Returns
-- the answers. If the marker is missing it returns nil and what the script should reply, which is nil for
-- an absent shard and otherwise an error.
return function(key, markerAndMembers)
  local answers = redis.call('SMISMEMBER', key, unpack(markerAndMembers))
  if answers[1] == 1 then return answers end
  if redis.call('EXISTS', key) == 1 then return nil, redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
  return nil, false
end
