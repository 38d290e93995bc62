-- Returns a bucket. Returns nil if the shard is absent, or if the bucket is not one that a script has written.
return function(key, index)
  local bucket = redis.pcall('LINDEX', key, index)
  if type(bucket) ~= 'string' then
    if bucket and not string.find(bucket.err, 'WRONGTYPE', 1, true) then error(bucket) end
    return nil
  end
  if bucket ~= '' and (#bucket <= 2 or string.sub(bucket, 1, 2) ~= require('check_bytes')(index, #bucket)) then return nil end
  return bucket
end
