-- Makes an end ready, if it still has the epoch of a build.
local key = KEYS[1]
local epoch = ARGV[1]

local state = require('read_state')(key)
if state and state.epoch == epoch then
  state.phase = 'r'
  state.save()
end
return 1
