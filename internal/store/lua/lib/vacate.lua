-- Deletes a key for a script that goes on to write it anew. Returns an error reply if that is not
-- safe now, and otherwise nil. As the script has then written, the server lets it go on above maxmemory.
--
-- While a slot migrates, its old master refuses every command on an absent key, so the script could
-- not write the key again and the content would be lost. Asking for an absent key of the same slot and
-- prefix shows that beforehand. The script is then refused until its key has reached the new master.
return function(key)
  local probe = redis.pcall('EXISTS', key .. '{' .. key .. '}')
  if type(probe) == 'table' and string.find(probe.err or '', 'non local key', 1, true) then
    return redis.error_reply('TRYAGAIN the slot of ' .. key .. ' is migrating')
  end
  redis.call('UNLINK', key)
  return nil
end
