-- Adds what the module entries describes to the values of a shard whose entries expire, and also purge().
-- Times are in ticks: hundredths of a second since 1970. A deadline is five big-endian bytes.
return function(entries, key, ttlMillis, uuidKeys)
  local ttl = ttlMillis / 10
  local time = require('server_time')()
  local now = time[1] * 100 + time[2] / 10000

  local function encodeDeadline(ticks)
    local bytes = ''
    for _ = 1, 5 do
      bytes = string.char(ticks % 256) .. bytes
      ticks = math.floor(ticks / 256)
    end
    return bytes
  end

  -- Returns nil for a value that is too short.
  local function deadlineOf(value)
    local a, b, c, d, e = string.byte(value, 1, 5)
    return e and (((a * 256 + b) * 256 + c) * 256 + d) * 256 + e
  end

  -- Pieces and the purge time start with '+', which is byte 43. So may a UUID.
  local function isEntry(field)
    return field ~= '' and (string.byte(field) ~= 43 or uuidKeys and #field == 16)
  end

  entries.newDeadline = encodeDeadline(math.ceil(now + ttl))

  function entries.load(field)
    local value = entries.get(field)
    if not value or value == 0 then return value, entries.newDeadline end
    local deadline = deadlineOf(value)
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
        local deadline = deadlineOf(value) or earliest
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
