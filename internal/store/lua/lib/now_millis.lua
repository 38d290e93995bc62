-- Returns the server's time in Unix milliseconds.
return function()
  local time = require('server_time')()
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
