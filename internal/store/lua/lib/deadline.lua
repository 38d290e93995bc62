-- A partition's deadline, for a script that may create a key. The deadline is an argument of the
-- script: Unix milliseconds, or '0' for none.
local deadline = {}

-- Returns an error reply if the deadline has passed by the server's clock, and otherwise nil.
function deadline.check(at)
  if at == '0' then return nil end
  local time = require('server_time')()
  if time[1] * 1000 + time[2] / 1000 >= tonumber(at) then
    return redis.error_reply('EXPIRED its retention is over')
  end
  return nil
end

-- Makes a key expire at the deadline.
function deadline.apply(key, at)
  if at ~= '0' then redis.call('PEXPIREAT', key, at) end
end

return deadline
