-- A frozen shard holds the tag of the next generation, and then the content of the live shard. As a
-- LIST those are its elements. As a HASH they are the values of the fields 0, 1, 2 and so on.
local list = {}

function list.tag(key)
  return redis.call('LINDEX', key, 0)
end

function list.content(key)
  return redis.call('LRANGE', key, 1, -1)
end

function list.write(key, tag, content)
  redis.call('RPUSH', key, tag)
  require('call_in_chunks')('RPUSH', key, content, 1)
end

local hash = {}

function hash.tag(key)
  return redis.call('HGET', key, '0')
end

function hash.content(key)
  local content = {}
  for i = 1, redis.call('HLEN', key) - 1 do
    content[i] = redis.call('HGET', key, tostring(i))
  end
  return content
end

function hash.write(key, tag, content)
  redis.call('HSET', key, '0', tag)
  for i = 1, #content do
    redis.call('HSET', key, tostring(i), content[i])
  end
end

return {list = list, hash = hash}
