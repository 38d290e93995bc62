-- A directory is a ZSET whose scores are all 0. Its members are shard numbers and two flags.
local directory = {}

function directory.isComplete(key)
  return redis.call('ZSCORE', key, '#')
end

function directory.isFrozen(key)
  return redis.call('ZSCORE', key, '#frozen')
end

function directory.freeze(key)
  redis.call('ZADD', key, 0, '#frozen')
end

-- Adds the members of a list from index first on.
function directory.add(key, members, first)
  for i = first, #members do
    redis.call('ZADD', key, 0, members[i])
  end
end

-- Returns up to limit members, from first to last inclusive.
function directory.page(key, first, last, limit)
  return redis.call('ZRANGEBYLEX', key, '[' .. first, '[' .. last, 'LIMIT', 0, limit)
end

return directory
