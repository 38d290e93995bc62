-- Replies with the bytes that are free under the server's maxmemory, or with nil if the server has no such
-- limit or does not tell. The key only picks the server.

-- Asking first keeps a refusal out of the server's ACL log.
local known, allowed = pcall(redis.acl_check_cmd, 'INFO', 'memory')
if not known or not allowed then return false end

local info = redis.pcall('INFO', 'memory')
if type(info) ~= 'string' then return false end

local used = tonumber(string.match(info, '\nused_memory:(%d+)') or '')
local limit = tonumber(string.match(info, '\nmaxmemory:(%d+)') or '')
if not used or not limit or limit == 0 then return false end
return limit - used
