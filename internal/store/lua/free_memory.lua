-- Replies with the bytes that are free under the server's maxmemory, or with nil if the server has no such
-- limit or does not tell. The key only picks the server.
local info = redis.pcall('INFO', 'memory')
if type(info) ~= 'string' then return false end

local used = tonumber(string.match(info, '\nused_memory:(%d+)') or '')
local limit = tonumber(string.match(info, '\nmaxmemory:(%d+)') or '')
if not used or not limit or limit == 0 then return false end
return limit - used
