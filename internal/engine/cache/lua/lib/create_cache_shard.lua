-- Creates a cache's shard, with empty buckets and a marker.
--
-- Redis starts another node of a LIST when a push would take the last one past 8 KiB, and lets LSET grow a node without
-- limit. So a filler in the first bucket of each node makes the cuts, which stay when the filler has gone.
return function(key, buckets, nodeBuckets)
  local filler = nodeBuckets < buckets and string.rep('-', 5000) or ''
  local elements = {}
  for index = 0, buckets - 1 do
    elements[index + 1] = index % nodeBuckets == 0 and filler or ''
  end
  elements[buckets + 1] = '0:0:0:0:0'
  redis.call('RPUSH', key, unpack(elements))
  for index = 0, buckets - 1, nodeBuckets do
    redis.call('LSET', key, index, '')
  end
end
