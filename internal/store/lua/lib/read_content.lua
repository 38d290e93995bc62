-- Returns all that a key of the given Redis type holds, as a flat list. It is empty for any other type.
return function(key, redisType)
  if redisType == 'hash' then return redis.call('HGETALL', key) end
  if redisType == 'set' then return redis.call('SMEMBERS', key) end
  if redisType == 'list' then return redis.call('LRANGE', key, 0, -1) end
  if redisType == 'string' then return {redis.call('GET', key)} end
  return {}
end
