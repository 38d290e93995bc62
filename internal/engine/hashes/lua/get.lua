-- Replies like an HMGET of the marker and some fields, but with the whole records of live entries. A
-- record that lacks a piece is 0.
local key = KEYS[1]
local ttl, uuidKeys = ARGV[1], ARGV[2] == '1'
local firstField = 3

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)

local reply = {pieces}
for i = firstField, #ARGV do
  reply[#reply + 1] = entries.load(ARGV[i])
end
return reply
