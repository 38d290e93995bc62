-- Adds what the module entries describes to the values of a shard whose entries expire, and also purge()
-- and the module ticks. Times are in ticks.
return function(entries, key, ttlMillis, uuidKeys)
  local ttl = ttlMillis / 10
  local ticks = require('ticks')()
  local now = ticks.now

  -- Pieces and the purge time start with '+', which is byte 43. So may a UUID.
  local function isEntry(field)
    return field ~= '' and (string.byte(field) ~= 43 or uuidKeys and #field == 16)
  end

  entries.ticks = ticks
  entries.newDeadline = ticks.encode(math.ceil(now + ttl))

  function entries.load(field)
    local value = entries.get(field)
    if not value or value == 0 then return value, entries.newDeadline end
    local deadline = ticks.decode(value, 1)
    if not deadline then return 0 end
    if deadline <= now then return false, entries.newDeadline end
    return string.sub(value, 6), string.sub(value, 1, 5)
  end

  -- Removes the expired entries, and returns the earliest deadline that is left.
  function entries.purge()
    local content = redis.call('HGETALL', key)
    local earliest = now + ttl
    for i = 1, #content, 2 do
      local field, value = content[i], content[i + 1]
      if isEntry(field) then
        local deadline = ticks.decode(value, 1) or earliest
        if deadline <= now then
          entries.remove(field)
        else
          earliest = math.min(earliest, deadline)
        end
      end
    end
    return earliest
  end

  -- A purge is due once an entry has been expired for an eighth of the time to live. That bounds both
  -- the dead weight and the share of writes that pay for a purge. The field '+' holds that time.
  function entries.purgeIfDue()
    local noted = tonumber(redis.call('HGET', key, '+') or '0') or 0
    local due = noted
    if due <= now then due = entries.purge() + ttl / 8 end
    due = math.ceil(math.min(due, now + ttl + ttl / 8))
    if due ~= noted then redis.pcall('HSET', key, '+', string.format('%.0f', due)) end
  end

  return entries
end
