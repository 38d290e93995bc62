-- Returns a bucket without its expired entries, and their number, and the number of all its entries. The check
-- bytes stay as they were. Returns nil for a damaged bucket.
return function(bucket, measure, ticks)
  local runs, runStart, entries = {}, 1, 0
  local at = 3
  while at <= #bucket do
    local keyAt, _, size = measure(bucket, at)
    local deadline = ticks.decode(bucket, keyAt + size)
    if not deadline then return nil end
    local nextAt = keyAt + size + 5
    if deadline <= ticks.now then
      runs[#runs + 1] = string.sub(bucket, runStart, at - 1)
      runStart = nextAt
    end
    entries = entries + 1
    at = nextAt
  end
  if #runs == 0 then return bucket, 0, entries end
  return table.concat(runs) .. string.sub(bucket, runStart), #runs, entries
end
