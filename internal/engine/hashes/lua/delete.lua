-- Removes the entries of some fields, and replies for each with '1' if it was live and otherwise '0'.
local key = KEYS[1]
local ttl, uuidKeys = ARGV[1], ARGV[2] == '1'
local firstField = 3

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local flags = ''
for i = firstField, #ARGV do
  local field = ARGV[i]
  local unexpired = ttl == '0' or entries.load(field)
  local removed = entries.remove(field)
  flags = flags .. (removed and unexpired and '1' or '0')
end
return flags
