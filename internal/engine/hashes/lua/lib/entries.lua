-- Returns the functions of the module values, and these for a shard whose entries may expire:
--
--   newDeadline     the bytes that go in front of a record that is written now
--   load(field)     is like get for a live entry's record, and also returns the bytes that go in front
--                   of the entry's next record: its own deadline, or newDeadline if it has none
--   purgeIfDue()    removes the expired entries from time to time; every write starts with it
--
-- The time to live is in milliseconds, and '0' where entries do not expire. There nothing goes in front
-- of a record.
return function(key, pieces, ttl, uuidKeys)
  local entries = require('values')(key, pieces)
  if ttl ~= '0' then return require('expiring')(entries, key, ttl, uuidKeys) end

  entries.newDeadline = ''
  function entries.load(field) return entries.get(field), '' end
  function entries.purgeIfDue() end
  return entries
end
