-- Appends to the list of a key, and renews its deadline. The module push_items takes the last arguments. Replies
-- with an outcome, which is '0' if the entry holds no such list.
local key = KEYS[1]
local index, storedKey = ARGV[6], ARGV[7]
local firstOfPush = 8

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end
local found = shard.take(index, storedKey)
if found == nil then return 'd' end

local uvarint = require('uvarint')
local old = false
if found then
  local entry = shard.taken()
  local _, keyAt = uvarint.decode(entry)
  old = string.sub(entry, keyAt + #storedKey)
end
local list = require('push_items')(old, uvarint, unpack(ARGV, firstOfPush))
if not list then return '0' end

local outcome = shard.store(uvarint.encode(#storedKey + #list) .. storedKey .. list .. shard.newDeadline)
shard.close()
return outcome
