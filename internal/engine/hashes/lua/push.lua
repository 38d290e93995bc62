-- Appends to the list of a field, and renews its deadline. A value has its head in front of its list. The module
-- push_items takes the last arguments. Replies '1', or '0' if the entry holds no such list.
local key = KEYS[1]
local ttl, uuidKeys, field, head = ARGV[1], ARGV[2] == '1', ARGV[3], ARGV[4]
local firstOfPush = 5

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)
entries.purgeIfDue()

local value = entries.load(field)
if value == 0 or value and string.sub(value, 1, #head) ~= head then return '0' end
local list = require('push_items')(value and string.sub(value, #head + 1), require('uvarint'), unpack(ARGV, firstOfPush))
if not list then return '0' end

entries.put(field, entries.newDeadline .. head .. list)
return '1'
