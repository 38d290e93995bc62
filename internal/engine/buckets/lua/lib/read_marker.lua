-- Returns the number of entries in a shard that has some number of buckets, and its whole marker. If there is
-- no proper marker it returns nil and what the script should reply, which is nil for an absent shard and
-- otherwise an error.
return function(key, buckets)
  local maxDigits = 9
  -- Redis would format a Lua number as a float, which is slower.
  local last = redis.call('LRANGE', key, buckets, string.format('%d', buckets + 1))
  local count = #last == 1 and string.match(last[1], '^(%d+):')
  if count and #count <= maxDigits then return tonumber(count), last[1] end
  if redis.call('EXISTS', key) == 0 then return nil, false end
  return nil, redis.error_reply('CORRUPT ' .. key .. ' has no proper marker')
end
