-- Returns a function that measures the entry at some position of a bucket. That function returns the position
-- of the entry's key, the key's first byte, and the number of bytes that the key and the record take. For
-- bytes that are no entry, the number may be any that is not negative.
--
-- The framing is 'length' if each entry starts with its length. Otherwise records have recordSize bytes, and the
-- framing is the class of the keys: 'integer', 'uuid' or 'text'.
return function(framing, recordSize)
  local byte = string.byte

  -- Reads a uvarint of two or three bytes whose last is not 0, and returns it with the position after it.
  local function longLength(bucket, at)
    local low, middle, high = byte(bucket, at, at + 2)
    if middle and middle > 0 and middle < 128 then return low - 128 + middle * 128, at + 2 end
    if high and middle >= 128 and high > 0 and high < 128 then return low - 128 + (middle - 128) * 128 + high * 16384, at + 3 end
    return #bucket, at
  end

  if framing == 'length' then
    return function(bucket, at)
      local size, first = byte(bucket, at, at + 1)
      if size < 128 then return at + 1, first, size end
      size, at = longLength(bucket, at)
      return at, byte(bucket, at), size
    end
  end

  if framing == 'uuid' then
    return function(bucket, at) return at, byte(bucket, at), 16 + recordSize end
  end

  if framing == 'text' then
    return function(bucket, at)
      local first = byte(bucket, at)
      if first < 128 then return at, first, 1 + first + recordSize end
      local length, textAt = longLength(bucket, at)
      return at, first, textAt - at + length + recordSize
    end
  end

  -- The bounds are those of firstBytes in integer.go.
  return function(bucket, at)
    local first = byte(bucket, at)
    local keySize = first < 128 and 1 or first < 160 and 2 or first < 176 and 3 or first < 192 and 4
      or first < 208 and 5 or first < 216 and 6 or first < 248 and 7 or first < 255 and 8 or 9
    return at, first, keySize + recordSize
  end
end
