-- Opens a shard, given the first five arguments of a script: the number of buckets, the framing and the record
-- size that the module entry_size takes, the time to live in milliseconds or '0' for none, and a new stamp.
--
-- If the shard has no proper marker, it returns nil and what the script should reply. Otherwise it returns:
--
--   take(index, key)  reads a bucket, and takes out its expired entries and the entry of a stored key. Returns
--                     whether there was such an entry, or nil if the bucket is damaged
--   taken()           returns that entry and its deadline
--   store(entry)      writes the bucket back with an entry, which ends in its deadline. Returns the item's
--                     outcome: '1', or 'f' if the bucket is full
--   tidy()            writes the bucket back if anything was taken out. This works above maxmemory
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

  -- The limits are those of package route. Work is counted in entries, and maxWork takes about a millisecond.
  local maxEntries, maxBytes, maxWork, bytesAnEntry = 2048, 8388608, 4096, 64
  local byte, sub = string.byte, string.sub
  local checkBytes = require('check_bytes')
  local measure = require('entry_size')(framing, tonumber(recordSize))

  local newDeadline, ticks = '', nil
  if ttl ~= '0' then
    ticks = require('ticks')()
    newDeadline = ticks.encode(math.ceil(ticks.now + ttl / 10))
  end
  local deadlineSize = #newDeadline

  local work, written = 0, false
  -- The last bucket that was read, its index and its stored length. The entry that was taken out runs from first
  -- up to next. Passed counts the entries before it, and removed those that were taken out.
  local bucket, index, storedLength, first, next, passed, removed

  local function find(storedKey)
    local wantedByte, keySize, length = byte(storedKey, 1), #storedKey, #bucket
    while first <= length do
      local keyAt, keyByte, size = measure(bucket, first)
      next = keyAt + size + deadlineSize
      if size == 0 or next > length + 1 then return nil end
      if keyByte == wantedByte and sub(bucket, keyAt, keyAt + keySize - 1) == storedKey then
        removed = removed + 1
        return size >= keySize or nil
      end
      passed = passed + 1
      first = next
    end
    return false
  end

  local function take(bucketIndex, storedKey)
    bucket = redis.call('LINDEX', key, bucketIndex)
    index, storedLength, first, next, passed, removed = bucketIndex, #bucket, 3, 3, 0, 0
    if storedLength == 0 then return false end
    work = work + storedLength / bytesAnEntry
    if storedLength <= 2 or sub(bucket, 1, 2) ~= checkBytes(index, storedLength) then return nil end
    if ticks then
      local entries
      bucket, removed, entries = require('drop_expired')(bucket, measure, ticks)
      work = work + 2 * (entries or maxEntries)
      if not bucket then return nil end
    end
    local found = storedKey and find(storedKey)
    work = work + passed
    return found
  end

  local function taken()
    local deadlineAt = next - deadlineSize
    return sub(bucket, first, deadlineAt - 1), sub(bucket, deadlineAt, next - 1)
  end

  local function lengthWith(entry)
    return math.max(#bucket, 2) - (next - first) + #entry
  end

  -- A new entry goes in front, where the next search for its key ends soonest.
  local function write(entry, length)
    redis.call('LSET', key, index, checkBytes(index, length) .. entry .. sub(bucket, 3, first - 1) .. sub(bucket, next))
    count = count - removed
    written = true
  end

  local function store(entry)
    local length = lengthWith(entry)
    if passed >= maxEntries and removed == 0 or length > maxBytes and length > storedLength then return 'f' end
    write(entry, length)
    count = count + 1
    return '1'
  end

  local function tidy()
    if removed == 0 then return end
    if not written then require('ignore_maxmemory')(key) end
    write('', lengthWith(''))
  end

  local function close()
    if written then redis.call('LSET', key, buckets, string.format('%d:', math.max(count, 0)) .. stamp) end
  end

  local function isSpent() return work > maxWork end

  return {
    take = take, taken = taken, store = store, tidy = tidy, isSpent = isSpent, close = close,
    newDeadline = newDeadline, ticks = ticks,
  }
end
