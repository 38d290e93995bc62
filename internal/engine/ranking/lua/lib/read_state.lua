-- Reads the state of an end, which is its member at minus infinity. Returns nil for an absent end, and
-- otherwise a table of these members:
--
--   phase          'r' for ready, or 'b' for being built
--   extent         'w' for whole, or 'c' for cut short
--   epoch          text that changes with each correction, each build and each write of an unchanged score
--   save()         stores changes to those three
--   isLast(member) whether a member is the last that the end lists
return function(key)
  local stored = redis.call('ZRANGEBYSCORE', key, '-inf', '-inf')[1]
  if not stored then return nil end
  local state = {phase = string.sub(stored, 1, 1), extent = string.sub(stored, 2, 2), epoch = string.sub(stored, 3)}

  function state.save()
    local changed = state.phase .. state.extent .. state.epoch
    if changed == stored then return end
    redis.call('ZADD', key, '-inf', changed)
    redis.call('ZREM', key, stored)
    stored = changed
  end

  function state.isLast(member)
    return redis.call('ZRANK', key, member) == redis.call('ZCARD', key) - 1
  end

  return state
end
