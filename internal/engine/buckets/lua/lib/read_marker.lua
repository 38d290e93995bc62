-- Returns the number of entries in a shard that has some number of buckets, and its whole marker. If there is
-- no proper marker it returns nil and what the script should reply, which is nil for an absent shard and
-- otherwise an error.
return function(key, buckets)
  local marker = redis.call('LINDEX', key, buckets)
  local count = marker and string.match(marker, '^(%d+):')
  if count then return tonumber(count), marker end
  if redis.call('EXISTS', key) == 0 then return nil, false end
  return nil, redis.error_reply('CORRUPT ' .. key .. ' has no proper marker')
end
