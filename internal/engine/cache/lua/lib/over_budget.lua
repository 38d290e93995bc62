-- Returns whether a cache's shard takes more memory than its budget, given the bytes of its buckets and an estimate of
-- what the allocator adds to those.
--
-- Redis 7.0 and Valkey tell what their allocator has really added. Redis 8.8 leaves that out of MEMORY USAGE, and some
-- servers lack the command.
return function(key, budget, buckets, bytes, slack)
  local shardOverhead, bucketOverhead, leastSlack = 256, 5, 0.02
  local counted = bytes + buckets * bucketOverhead + shardOverhead + #key
  if counted < budget / 2 then return false end

  local measured = redis.pcall('MEMORY', 'USAGE', key, 'SAMPLES', '0')
  if type(measured) == 'number' and measured > counted * (1 + leastSlack) then return measured > budget end
  return counted + slack > budget
end
