-- Stores values, which come as pairs of a field and a value. Where entries expire, the values get the time
-- to live unless they bring deadlines of their own.
--
-- With a condition, 'present' or 'absent', it replies with a '1' or a '0' for each pair. Otherwise it replies '*'.
local key = KEYS[1]
local ttl, uuidKeys, only, ownDeadlines = ARGV[1], ARGV[2] == '1', ARGV[3], ARGV[4] == '1'
local firstPair = 5

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local deadline = ownDeadlines and '' or entries.newDeadline
local flags = ''
for i = firstPair, #ARGV, 2 do
  local field, value = ARGV[i], ARGV[i + 1]
  local allowed = only == '' or only == (entries.load(field) and 'present' or 'absent')
  if allowed then entries.put(field, deadline .. value) end
  if only ~= '' then flags = flags .. (allowed and '1' or '0') end
end
return only == '' and '*' or flags
