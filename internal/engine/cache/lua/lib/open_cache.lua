-- Opens a cache's shard for writing, given its settings: the number of buckets, the number of buckets in a node, and
-- the budget in bytes. A shard that is damaged is deleted, and is then like an absent one. It returns:
--
--   take(index, key, version)  reads a bucket, and takes out its expired entries and what a stored key has there: for
--                              one version, or else for all. Returns whether that included a live value
--   store(entry, ttl)          writes the bucket back with an entry, which lacks its deadline
--   tidy()                     writes the bucket back if anything was taken out. This works above maxmemory
--   evict()                    drops entries until the shard is within its budget. This works above maxmemory
--   count(hits, misses)        adds to the shard's counts
--   isSpent()                  whether the script has worked for so long that it should leave its other items
--   isEmpty()                  whether the shard has no entry, live or not
--   close()                    evicts, and updates the expiry and the marker; a script that may have written ends with it
--   now                        the server's time, in ticks
return function(key, settings)
  local buckets, nodeBuckets, budget = string.match(settings, '(%d+) (%d+) (%d+)')
  buckets, nodeBuckets, budget = tonumber(buckets), tonumber(nodeBuckets), tonumber(budget) + #key
  local markBit, tokenBit, versions = 128, 64, 64
  -- Work is counted in bytes, and maxWork takes about a millisecond.
  local maxWork, workAnEntry, workABucket = 262144, 256, 1024
  local byte, sub = string.byte, string.sub
  local ticks = require('ticks')()
  local readBucket, checkBytes, filter = require('read_bucket'), require('check_bytes'), require('filter_bucket')

  -- The marker has the bytes of all buckets and their slack, the bucket that eviction comes to next, and the counts.
  local exists, bytes, slack, hand, hits, misses = false, 0, 0, 0, 0, 0
  local work, written, counted = 0, false, false

  local function discard()
    if exists or redis.call('EXISTS', key) == 1 then redis.call('UNLINK', key) end
    exists, bytes, slack, hand = false, 0, 0, 0
  end

  local last = redis.pcall('LRANGE', key, buckets, buckets + 1)
  local marker = {string.match(#last == 1 and last[1] or '', '^(%d+):(%d+):(%d+):(%d+):(%d+)$')}
  if #marker > 0 then
    exists = true
    bytes, slack, hand = tonumber(marker[1]), tonumber(marker[2]), marker[3] % buckets
    hits, misses = tonumber(marker[4]), tonumber(marker[5])
  else
    discard()
  end

  local function read(index)
    local bucket = exists and readBucket(key, index)
    if exists and not bucket then discard() end
    work = work + workABucket + #(bucket or '')
    return bucket or ''
  end

  local function write(index, oldLength, entries)
    local bucket = checkBytes(index, #entries + 2) .. entries
    redis.call('LSET', key, index, bucket)
    bytes = math.max(0, bytes - oldLength + #bucket)
    if nodeBuckets < buckets then
      local slackOf = require('slack_of')
      slack = math.max(0, slack - slackOf(oldLength) + slackOf(#bucket))
    end
    written = true
  end

  local function ignoreMaxmemory()
    if not written then require('ignore_maxmemory')(key) end
  end

  local function isOverBudget()
    return exists and require('over_budget')(key, budget, buckets, bytes, slack)
  end

  -- Drops the entries of the hand's bucket that have no mark, and clears the marks of the others. Returns the bytes
  -- that the bucket had, and whether it has fewer now.
  local function advanceHand(spared, heedMarks)
    local index, bucket = hand, read(hand)
    local isSpared = index == spared
    hand = (hand + 1) % buckets
    local entries, changed = filter(bucket, ticks.now, function(_, flags)
      work = work + workAnEntry
      if not isSpared then return heedMarks and flags >= markBit and flags - markBit end
      isSpared = false
      return flags
    end)
    if changed then
      ignoreMaxmemory()
      write(index, #bucket, entries)
    end
    return #bucket, #entries + 2 < #bucket
  end

  -- This spares the first entry of one bucket. After many buckets in a row with only marked entries, it drops those too.
  local function evict(spared)
    local patience, allMarked = 32, 0
    local turns = 2 * buckets
    local over = isOverBudget()
    while over and turns > 0 do
      local length, freed = advanceHand(spared, allMarked < patience)
      if freed then
        allMarked = 0
        over = isOverBudget()
      elseif length > 0 then
        allMarked = allMarked + 1
      end
      turns = turns - 1
    end
  end

  -- The last bucket that was taken from: its index, its stored length, what is left of its entries, and whether that is less.
  local index, storedLength, rest, lessened

  local function take(bucketIndex, storedKey, version)
    local bucket, hadValue = read(bucketIndex), false
    local keySize = storedKey and #storedKey
    local lastByte = storedKey and byte(storedKey, -1)
    index, storedLength = tonumber(bucketIndex), #bucket
    rest, lessened = filter(bucket, ticks.now, function(keyAt, flags)
      work = work + workAnEntry
      local matches = storedKey and byte(bucket, keyAt + keySize - 1) == lastByte and sub(bucket, keyAt, keyAt + keySize - 1) == storedKey
      if not matches or version and flags % versions ~= version then return flags end
      hadValue = hadValue or flags % markBit < tokenBit
      return false
    end)
    return hadValue
  end

  local lastStored, longestTTL

  local function store(entry, ttl)
    if not exists then
      require('create_cache_shard')(key, buckets, nodeBuckets)
      exists = true
      redis.call('PEXPIRE', key, ttl)
    end
    write(index, storedLength, entry .. ticks.encode(math.ceil(ticks.now + ttl / 10)) .. rest)
    work = work + #entry
    lastStored = index
    if not longestTTL or tonumber(ttl) > tonumber(longestTTL) then longestTTL = ttl end
  end

  local function tidy()
    if not lessened then return end
    ignoreMaxmemory()
    write(index, storedLength, rest)
  end

  local function count(moreHits, moreMisses)
    hits, misses = hits + moreHits, misses + moreMisses
    counted = moreHits + moreMisses > 0
  end

  local function close()
    if lastStored then
      redis.call('PEXPIRE', key, longestTTL, 'GT')
      evict(lastStored)
    end
    if exists and (written or counted) then
      -- The counts alone are not worth failing a hit for, on a server that refuses writes.
      local call = written and redis.call or redis.pcall
      call('LSET', key, buckets, string.format('%.0f:%.0f:%d:%.0f:%.0f', bytes, slack, hand, hits, misses))
    end
  end

  local function isSpent() return work > maxWork end

  local function isEmpty() return bytes == 0 end

  return {
    take = take, store = store, tidy = tidy, evict = evict, count = count, isSpent = isSpent, isEmpty = isEmpty,
    close = close, now = ticks.now,
  }
end
