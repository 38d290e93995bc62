-- Finds the live value or token that a stored key has in a bucket, for one version. Returns the positions of its
-- record and of its flags, and the flags. Returns nil if there is none. The time is in ticks.
--
-- This is most of a hit's work, so it calls nothing for a short entry. Keys differ most in their last byte.
return function(bucket, storedKey, version, now)
  local byte = string.byte
  local lastByte, keySize, length = byte(storedKey, -1), #storedKey, #bucket
  local at, measure = 3, nil
  while at < length do
    local keyAt, size = at + 1, byte(bucket, at)
    if size >= 128 then
      measure = measure or require('entry_size')('length')
      local _
      keyAt, _, size = measure(bucket, at)
    end
    local recordAt, flagsAt = keyAt + keySize, keyAt + size - 1
    if byte(bucket, recordAt - 1) == lastByte and size > keySize and string.sub(bucket, keyAt, recordAt - 1) == storedKey then
      local flags, a, b, c, d, e = byte(bucket, flagsAt, flagsAt + 5)
      local live = e and (((a * 256 + b) * 256 + c) * 256 + d) * 256 + e > now
      if live and flags % 64 == version then return recordAt, flagsAt, flags end
    end
    at = flagsAt + 6
  end
  return nil
end
