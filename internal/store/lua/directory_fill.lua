-- Adds members to a directory, complete or not, and creates the directory if need be.
local key = KEYS[1]
local expiresAt = ARGV[1]
local firstMember = 2

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

require('ignore_maxmemory')(key)
require('directory').add(key, ARGV, firstMember)
deadline.apply(key, expiresAt)
return 1
