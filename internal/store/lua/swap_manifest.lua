-- Writes a manifest if the stored one still starts with oldHead, which is empty for no manifest.
-- Replies 1 if the new manifest is stored, and 0 if another is. It is safe to repeat.
local key = KEYS[1]
local expiresAt, oldHead, newHead, manifest = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

local head = redis.call('GETRANGE', key, 0, #newHead - 1)
if head == newHead then return 1 end
if head ~= oldHead then return 0 end

require('ignore_maxmemory')(key)
redis.call('SET', key, manifest)
deadline.apply(key, expiresAt)
return 1
