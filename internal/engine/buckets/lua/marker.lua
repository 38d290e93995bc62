-- Replies with the marker of a shard that is about to be replaced.
local key, buckets = KEYS[1], ARGV[1]

local _, markerOrRefusal = require('read_marker')(key, buckets)
return markerOrRefusal
