-- Returns true if a shard ends in its marker, the byte 0xA5, at the given offset. Otherwise it returns
-- false and what the script should reply, which is nil for an absent shard and otherwise an error.
return function(key, markerAt)
  if redis.call('GETRANGE', key, markerAt, -1) == string.char(165) then return true end
  if redis.call('EXISTS', key) == 1 then return false, redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
  return false, false
end
