-- Adds to a record that is a number, which starts as 0, unless the old number is out of bounds. Replies with
-- a list of the sum, or with an empty list. The increment comes in two halves, each of which is exact in
-- Lua. The prefix is what the value holds before its record.
local key = KEYS[1]
local field, prefix = ARGV[1], ARGV[2]
local least, greatest = tonumber(ARGV[3]), tonumber(ARGV[4])
local half, otherHalf = tonumber(ARGV[5]), tonumber(ARGV[6])

-- These match ParseNumber and AppendNumber.
local function parse(record)
  local a, b, c, d = string.byte(record, 1, 4)
  if #record == 4 and a >= 128 then return ((a * 256 + b) * 256 + c) * 256 + d end
  return tonumber(record)
end

local function format(n)
  if n < 2147483648 or n >= 4294967296 then return string.format('%.0f', n) end
  return string.char(math.floor(n / 16777216), math.floor(n / 65536) % 256, math.floor(n / 256) % 256, n % 256)
end

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local values = require('values')(key, pieces)

local value = values.get(field) or prefix .. '0'
local old = value ~= 0 and parse(string.sub(value, #prefix + 1))
if not old then return redis.error_reply('CORRUPT ' .. key .. ' holds a value that is not a number') end
if old < least or old > greatest then return {} end

local sum = old + half + otherHalf
values.put(field, prefix .. format(sum))
return {sum}
