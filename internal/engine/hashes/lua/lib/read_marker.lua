-- Returns a shard's marker: the number of its pieces, as text. If there is no proper marker it returns
-- nil and what the script should reply, which is nil for an absent shard and otherwise an error.
return function(key)
  local pieces = redis.call('HGET', key, '')
  if not pieces then
    if redis.call('EXISTS', key) == 1 then return nil, redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
    return nil, false
  end
  if pieces ~= '0' and not string.find(pieces, '^%d+$') then
    return nil, redis.error_reply('CORRUPT ' .. key .. ' has a wrong marker')
  end
  return pieces
end
