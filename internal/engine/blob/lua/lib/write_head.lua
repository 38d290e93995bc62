-- Is like read_head for a script that writes, given the partition's deadline and the grace period in
-- milliseconds. The table also has these functions:
--
--   hold(id)        protects a version's chunks for the grace period
--   settle(field)   removes the field, if one is given, and those of the versions that are over. It has the
--                   head last as long as the versions that are left.
--
-- Only settle may remove a field, and no command may follow it. The head vanishes with its last field, and
-- while a slot migrates, its old master fails a script at any command on an absent key.
return function(key, expiresAt, grace)
  local refusal = require('deadline').check(expiresAt)
  if refusal then return nil, refusal end
  local head, damage = require('read_head')(key)
  if not head then return nil, damage end
  local now = head.now()

  function head.hold(id)
    redis.call('HSET', key, id, string.format('%.0f', now + grace))
  end

  -- Returns fields and values to look at, and the time until which the other fields may be needed. Of a
  -- head that is rewritten very often it takes a sample, which includes the field to remove.
  local function fieldsToCheck(removed)
    if redis.call('HLEN', key) <= 32 then return redis.call('HGETALL', key), 0 end
    local sample = redis.call('HRANDFIELD', key, 16, 'WITHVALUES')
    local version = redis.call('HGET', key, '')
    if version then
      table.insert(sample, '')
      table.insert(sample, version)
    end
    if removed then
      table.insert(sample, removed)
      table.insert(sample, '')
    end
    return sample, now + grace
  end

  -- Returns the time until which a field is needed. What is no number counts as long past.
  local function neededUntil(field, value)
    local time = tonumber(field == '' and string.match(value, ' (%d+) ') or value) or 1
    return time == 0 and math.huge or time
  end

  function head.settle(removed)
    local fields, latest = fieldsToCheck(removed)
    for i = 1, #fields, 2 do
      local time = fields[i] == removed and 0 or neededUntil(fields[i], fields[i + 1])
      if time <= now then
        redis.call('HDEL', key, fields[i])
      else
        latest = math.max(latest, time)
      end
    end
    if expiresAt ~= '0' then latest = math.min(latest, tonumber(expiresAt)) end
    if latest == math.huge then
      redis.call('PERSIST', key)
    elseif latest > 0 then
      redis.call('PEXPIREAT', key, string.format('%.0f', latest))
    end
  end

  return head
end
