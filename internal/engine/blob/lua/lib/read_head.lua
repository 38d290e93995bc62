-- Reads a blob's head. Returns a table of these members, or nil and an error reply:
--
--   now()        the server's time in Unix milliseconds, which is read when it is first needed
--   current      the current version, or false if there is none or it has expired
--   currentId    that version's id, or false
--   isHeld(id)   whether a pending or replaced version is still protected
return function(key)
  local head = {current = false, currentId = false}

  local now
  function head.now()
    now = now or require('now_millis')()
    return now
  end

  function head.isHeld(id)
    return (tonumber(redis.call('HGET', key, id) or '0') or 0) > head.now()
  end

  local version = redis.call('HGET', key, '')
  if not version then return head end
  local id, deadline = string.match(version, '^(%w+) (%d+) ')
  if not id then return nil, redis.error_reply('CORRUPT ' .. key .. ' names no version') end
  deadline = tonumber(deadline)
  if deadline == 0 or deadline > head.now() then
    head.current, head.currentId = version, id
  end
  return head
end
