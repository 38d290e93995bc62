-- Runs a command on a key for the items of a list from index first on, at most 256 at a time.
--
-- Newer servers give up a compact encoding when one command has too many arguments, whatever they
-- hold, and Lua can unpack only a few thousand values.
return function(command, key, items, first)
  for i = first, #items, 256 do
    redis.call(command, key, unpack(items, i, math.min(i + 255, #items)))
  end
end
