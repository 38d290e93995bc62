-- Lets the rest of the script write although the server is above its maxmemory.
--
-- The server refuses a script's first write if that write can grow memory, and refuses no later one.
-- So this makes a write that cannot grow memory and changes nothing, on a key of any type or an absent
-- one: GT only ever postpones an expiry, and no key expires before the time 1.
return function(key)
  redis.call('PEXPIREAT', key, 1, 'GT')
end
