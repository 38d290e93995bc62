-- Empties an end, and gives it a phase and an epoch. It leaves alone an end that is being built already, and
-- any end that exists if the phase is 'r'. Replies with the epoch that the end then has.
local key = KEYS[1]
local expiresAt, phase, epoch = ARGV[1], ARGV[2], ARGV[3]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

local state = require('read_state')(key)
if state and (state.phase == 'b' or phase == 'r') then return state.epoch end

refusal = require('vacate')(key)
if refusal then return refusal end
redis.call('ZADD', key, '-inf', phase .. 'w' .. epoch)
deadline.apply(key, expiresAt)
return epoch
