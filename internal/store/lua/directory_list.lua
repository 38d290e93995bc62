-- Replies with a page of a directory, or with nil if the directory is not complete.
local key = KEYS[1]
local first, last, limit = ARGV[1], ARGV[2], ARGV[3]

local directory = require('directory')
if not directory.isComplete(key) then return false end
return directory.page(key, first, last, limit)
