-- Replaces each value that is as expected, and replies with a '1' or a '0' for each. An entry keeps its
-- deadline unless renew is set. Each entry takes five arguments.
local key = KEYS[1]
local ttl, uuidKeys, renew = ARGV[1], ARGV[2] == '1', ARGV[3] == '1'
local firstEntry = 4

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local flags = ''
for i = firstEntry, #ARGV, 5 do
  local field, shouldExist, oldValue = ARGV[i], ARGV[i + 1] == '1', ARGV[i + 2]
  local willExist, newValue = ARGV[i + 3] == '1', ARGV[i + 4]
  local expected = shouldExist and oldValue
  local value, deadline = entries.load(field)
  if value ~= expected then
    flags = flags .. '0'
  elseif willExist then
    entries.put(field, (renew and entries.newDeadline or deadline) .. newValue)
    flags = flags .. '1'
  else
    entries.remove(field)
    flags = flags .. '1'
  end
end
return flags
