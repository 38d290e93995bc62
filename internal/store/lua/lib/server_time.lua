-- Returns the reply to TIME: seconds and microseconds. If the server denies or lacks that command, it ends
-- the script with an error that the client recognizes. So a script must ask before its first write.
return function()
  local time = redis.pcall('TIME')
  if time.err then error(redis.error_reply('NOTIME ' .. time.err)) end
  return time
end
