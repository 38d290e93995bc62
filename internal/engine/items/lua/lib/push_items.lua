-- Returns a stored list with some more items at its end, less the oldest items that are then past max. The old list
-- is false if there is none. The new items are packed, and no more than max. Each item has width bits.
--
-- Returns nil if the old list is not as an encoder writes it.
return function(old, uvarint, packed, count, width, max)
  count, width, max = tonumber(count), tonumber(width), tonumber(max)
  local byte, char, sub, floor, ceil = string.byte, string.char, string.sub, math.floor, math.ceil

  -- Returns the bits of a text from some bit on, padded with zeros.
  local function bitsFrom(text, first)
    text = sub(text, floor(first / 8) + 1)
    if first % 8 == 0 then return text end
    local up, down, chunkSize = 2 ^ (first % 8), 2 ^ (8 - first % 8), 1024
    local chunks = {}
    for at = 1, #text, chunkSize do
      local bytes = {byte(text, at, at + chunkSize)}
      local length = math.min(#bytes, chunkSize)
      for i = 1, length do
        local following = bytes[i + 1] or 0
        bytes[i] = bytes[i] % down * up + (following - following % down) / down
      end
      chunks[#chunks + 1] = char(unpack(bytes, 1, length))
    end
    return table.concat(chunks)
  end

  local oldCount, itemsAt = uvarint.decode(old or '\0')
  if not oldCount or oldCount > max then return nil end
  local items = sub(old or '', itemsAt)
  local padding = 8 * #items - oldCount * width
  if padding < 0 or padding > 7 or padding > 0 and byte(items, -1) % 2 ^ padding ~= 0 then return nil end

  local kept = math.min(oldCount, max - count)
  items = sub(bitsFrom(items, (oldCount - kept) * width), 1, ceil(kept * width / 8))
  local used = kept * width % 8 -- of the last byte
  if used > 0 then
    local shifted = bitsFrom('\0' .. packed, 8 - used)
    packed = char(byte(items, -1) + byte(shifted, 1)) .. sub(shifted, 2)
    items = sub(items, 1, -2)
  end
  return uvarint.encode(kept + count) .. sub(items .. packed, 1, ceil((kept + count) * width / 8))
end
