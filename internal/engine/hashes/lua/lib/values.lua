-- Returns the functions that read and write the whole values of a shard, given its marker. A value of
-- 64 bytes or more is kept in pieces, and the marker counts those.
return function(key, pieces)
  local values = {}

  -- Returns a field's value, false if there is none, or 0 if the value lacks a piece.
  function values.get(field)
    local value = redis.call('HGET', key, field)
    local piece, i = value, 0
    while piece and #piece == 64 do
      i = i + 1
      piece = redis.call('HGET', key, '+' .. i .. ':' .. field)
      if not piece then return 0 end
      value = value .. piece
    end
    return value
  end

  -- Removes a field's pieces from number first on, and updates the marker for those and for the pieces
  -- that the caller has added.
  local function trim(field, first, added)
    local i = first
    while pieces ~= '0' and redis.call('HDEL', key, '+' .. i .. ':' .. field) == 1 do
      i = i + 1
    end
    local change = added - (i - first)
    if change ~= 0 then pieces = tostring(redis.call('HINCRBY', key, '', change)) end
  end

  -- Stores a value. Its first command is an HSET, so that a server at its maxmemory refuses all of it.
  function values.put(field, value)
    redis.call('HSET', key, field, string.sub(value, 1, 64))
    local last, added = math.floor(#value / 64), 0
    for i = 1, last do
      added = added + redis.call('HSET', key, '+' .. i .. ':' .. field, string.sub(value, 64 * i + 1, 64 * i + 64))
    end
    trim(field, last + 1, added)
  end

  -- Removes a value, and returns whether there was one.
  function values.remove(field)
    local removed = redis.call('HDEL', key, field) == 1
    trim(field, 1, 0)
    return removed
  end

  return values
end
