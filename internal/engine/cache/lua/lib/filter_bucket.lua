-- Returns the entries of a bucket without those that have expired or are cut short, and whether anything has changed.
-- It calls decide with the position of each other entry's key and with its flags. That returns the flags that the entry
-- shall have, or false to drop the entry. The time is in ticks.
--
-- This is most of a write's work, so it reads each deadline itself, and does not call ticks.decode.
local measure = require('entry_size')('length')

return function(bucket, now, decide)
  local byte, sub = string.byte, string.sub
  local runs, runStart = {}, 3
  local at, length = 3, #bucket
  while at <= length do
    local keyAt, _, size = measure(bucket, at)
    local flagsAt = keyAt + size - 1
    local flags, a, b, c, d, e = byte(bucket, flagsAt, flagsAt + 5)
    local live = size > 1 and e and (((a * 256 + b) * 256 + c) * 256 + d) * 256 + e > now
    local newFlags = live and decide(keyAt, flags)
    if not newFlags then
      runs[#runs + 1] = sub(bucket, runStart, at - 1)
      runStart = flagsAt + 6
    elseif newFlags ~= flags then
      runs[#runs + 1] = sub(bucket, runStart, flagsAt - 1) .. string.char(newFlags)
      runStart = flagsAt + 1
    end
    at = flagsAt + 6
  end
  if #runs == 0 then return sub(bucket, 3), false end
  return table.concat(runs) .. sub(bucket, runStart), true
end
