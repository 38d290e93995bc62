-- Stores values, which come as pairs of a field and a value. Where entries expire, the values get the time
-- to live unless they bring deadlines of their own.
local key = KEYS[1]
local ttl, uuidKeys, ownDeadlines = ARGV[1], ARGV[2] == '1', ARGV[3] == '1'
local firstPair = 4

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local deadline = ownDeadlines and '' or entries.newDeadline
for i = firstPair, #ARGV, 2 do
  local field, value = ARGV[i], ARGV[i + 1]
  entries.put(field, deadline .. value)
end
return 1
