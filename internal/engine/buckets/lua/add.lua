-- Adds to an integer inside a fixed-width entry, which starts as zeroEntry. Replies as the module apply_step
-- describes, or with an outcome.
local key = KEYS[1]
local index, storedKey, zeroEntry = ARGV[6], ARGV[7], ARGV[8]
local firstOfStep = 9

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end
local found = shard.take(index, storedKey)
if found == nil then return 'd' end
local old, deadline = zeroEntry, shard.newDeadline
if found then old, deadline = shard.taken() end

local sum, reply = require('apply_step')(old, unpack(ARGV, firstOfStep))
if not sum then return reply end
local outcome = shard.store(sum .. deadline)
shard.close()
return outcome == '1' and reply or outcome
