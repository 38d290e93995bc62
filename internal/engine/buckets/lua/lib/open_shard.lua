-- Opens a shard, given the first five arguments of a script: the number of buckets, the framing and the record
-- size that the module entry_size takes, the time to live in milliseconds or '0' for none, and a new stamp.
--
-- If the shard has no proper marker, it returns nil and what the script should reply. Otherwise it returns:
--
--   take(index, key)  reads a bucket, and takes out its expired entries and the entry of a stored key. Returns
--                     that entry and its deadline, false if there is no live one, or nil if the bucket is damaged
--   store(entry)      writes the last bucket back with an entry, which ends in its deadline. Returns the item's
--                     outcome: '1', or 'f' if the bucket is full
--   tidy()            writes the last bucket back if anything was taken out. This works above maxmemory
--   isSpent()         whether the script has worked for so long that it should leave its other items
--   close()           updates the marker; a script that may have written ends with it
--   newDeadline       the deadline of an entry that is written now, which is empty where entries do not expire
--   ticks             the module of that name, where entries expire
--
-- The outcome of an item whose bucket is damaged is 'd'.
return function(key, arguments)
  local buckets, framing, recordSize, ttl, stamp = unpack(arguments, 1, 5)
  local count, refusal = require('read_marker')(key, buckets)
  if not count then return nil, refusal end

  -- The limits are MaxEntries and MaxBytes of format.go. Work is counted in entries, and takes about 2 ms.
  local maxEntries, maxBytes, maxWork, bytesAnEntry = 2048, 8388608, 8192, 64
  local byte, sub = string.byte, string.sub
  local measure = require('entry_size')(framing, tonumber(recordSize))

  local shard = {newDeadline = ''}
  local deadlineSize, ticks = 0, nil
  if ttl ~= '0' then
    ticks = require('ticks')()
    deadlineSize = 5
    shard.ticks = ticks
    shard.newDeadline = ticks.encode(math.ceil(ticks.now + ttl / 10))
  end

  local work, written = 0, false
  -- Of the last bucket: its index and old length, the runs of bytes that stay and their length, and the numbers
  -- of entries that stay and that were taken out.
  local index, oldLength, runs, length, kept, taken

  -- This is check of format.go.
  local function check(bucketLength)
    return (bucketLength * 31421 + index * 257 + 39741) % 65521
  end

  function shard.take(bucketIndex, storedKey)
    local bucket = redis.call('LINDEX', key, bucketIndex)
    index, oldLength, runs, length, kept, taken = bucketIndex, #bucket, {''}, 2, 0, 0
    if oldLength == 0 then return false end
    local high, low = byte(bucket, 1, 2)
    if oldLength <= 2 or high * 256 + low ~= check(oldLength) then return nil end

    local found, deadline = false, nil
    local wantedFirst, wantedSize = byte(storedKey, 1), #storedKey
    local at, runStart, entries = 3, 3, 0
    length = oldLength
    while at <= oldLength do
      local keyAt, first, size = measure(bucket, at)
      local deadlineAt = keyAt + size
      local nextAt = deadlineAt + deadlineSize
      if size == 0 or nextAt > oldLength + 1 then return nil end
      local expired = ticks and ticks.decode(bucket, deadlineAt) <= ticks.now
      if expired or first == wantedFirst and sub(bucket, keyAt, keyAt + wantedSize - 1) == storedKey then
        if not expired then
          found, deadline = sub(bucket, at, deadlineAt - 1), sub(bucket, deadlineAt, nextAt - 1)
        end
        runs[#runs + 1] = sub(bucket, runStart, at - 1)
        runStart = nextAt
        length = length - (nextAt - at)
        taken = taken + 1
      end
      entries = entries + 1
      at = nextAt
    end
    runs[#runs + 1] = sub(bucket, runStart)
    kept = entries - taken
    work = work + entries + oldLength / bytesAnEntry
    return found, deadline
  end

  local function write()
    local sum = check(length)
    runs[1] = length > 2 and string.char((sum - sum % 256) / 256, sum % 256) or ''
    redis.call('LSET', key, index, table.concat(runs))
    count = count - taken
    written = true
  end

  function shard.store(entry)
    length = length + #entry
    if kept >= maxEntries and taken == 0 or length > maxBytes and length > oldLength then return 'f' end
    runs[#runs + 1] = entry
    write()
    count = count + 1
    return '1'
  end

  function shard.tidy()
    if taken == 0 then return end
    if not written then require('ignore_maxmemory')(key) end
    write()
  end

  function shard.isSpent() return work > maxWork end

  function shard.close()
    if written then redis.call('LSET', key, buckets, math.max(count, 0) .. ':' .. stamp) end
  end

  return shard
end
