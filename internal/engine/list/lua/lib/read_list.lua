-- Reads a list's ends, given the segment that the client expects to need. Returns a table of these members,
-- or nil and an error reply:
--
--   first, last      the position of the first item, and the position after the last item
--   segmentFirst     the position of the segment's first item
--   segmentLength    the number of items that the segment should hold
--   holds(position)  whether a position belongs to the segment
--   checkSegment()   returns an error reply if the segment has another length, and otherwise nil
--   move(front, n)   moves one end outward by n items, or inward if n is negative
--   reply(items)     returns the reply of every list script: the ends as they now are, and then the items.
--                    Without items, it tells the client that it expected the wrong segment.
return function(endsKey, segmentKey, segmentSize, segment)
  local ends = redis.call('HMGET', endsKey, 'first', 'end')
  local list = {first = tonumber(ends[1] or '0'), last = tonumber(ends[2] or '0')}
  if not list.first or not list.last or list.first > list.last then
    return nil, redis.error_reply('CORRUPT ' .. endsKey .. ' holds no ends')
  end
  list.segmentFirst = math.max(list.first, segment * segmentSize)
  list.segmentLength = math.max(0, math.min(list.last, (segment + 1) * segmentSize) - list.segmentFirst)

  function list.holds(position)
    return math.floor(position / segmentSize) == segment
  end

  function list.checkSegment()
    if redis.call('LLEN', segmentKey) == list.segmentLength then return nil end
    return redis.error_reply('CORRUPT ' .. segmentKey .. ' has the wrong length')
  end

  function list.move(front, n)
    if front then
      list.first = redis.call('HINCRBY', endsKey, 'first', -n)
    else
      list.last = redis.call('HINCRBY', endsKey, 'end', n)
    end
  end

  function list.reply(items)
    return {list.first, list.last, items}
  end

  return list
end
