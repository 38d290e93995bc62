-- Estimates the bytes that the allocator adds to a bucket of some length, in a shard of many nodes. A long bucket takes a
-- size class of its own, of which there are four between two powers of two. Short ones share the slack of their node.
return function(length)
  local nodeBytes, meanSlack = 8192, 0.09
  if length <= nodeBytes then return math.floor(length * meanSlack) end
  local step = nodeBytes / 4
  while step * 8 < length do step = step * 2 end
  return -length % step
end
