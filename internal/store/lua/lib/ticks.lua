-- Returns the server's time and the coding of entries' deadlines. Times are in ticks: hundredths of a second
-- since 1970. A deadline is five big-endian bytes.
return function()
  local time = require('server_time')()
  local ticks = {now = time[1] * 100 + time[2] / 10000}

  function ticks.encode(n)
    local bytes = ''
    for _ = 1, 5 do
      bytes = string.char(n % 256) .. bytes
      n = math.floor(n / 256)
    end
    return bytes
  end

  -- Reads the deadline at some position of a text. Returns nil if the text is too short.
  function ticks.decode(text, at)
    local a, b, c, d, e = string.byte(text, at, at + 4)
    return e and (((a * 256 + b) * 256 + c) * 256 + d) * 256 + e
  end

  -- Returns the milliseconds until a deadline, rounded up.
  function ticks.millisUntil(deadline)
    return math.ceil((ticks.decode(deadline, 1) - ticks.now) * 10)
  end

  return ticks
end
