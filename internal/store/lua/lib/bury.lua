-- Replaces a key with a tombstone, a STRING or a SET that holds only the next generation's tag.
-- Returns an error reply if it cannot do so now, and otherwise nil.
return function(key, buriedType, nextTag)
  local refusal = require('vacate')(key)
  if refusal then return refusal end
  redis.call(buriedType == 'set' and 'SADD' or 'SET', key, nextTag)
  return nil
end
