-- Reads and writes uvarints of up to three bytes.
local uvarint = {}

-- Returns the number that a text starts with and the position after it, or nil unless that is in its shortest form.
function uvarint.decode(text)
  local number, scale = 0, 1
  for at = 1, math.min(#text, 3) do
    local byte = string.byte(text, at)
    number = number + byte % 128 * scale
    if byte == 0 and at > 1 then return nil end
    if byte < 128 then return number, at + 1 end
    scale = scale * 128
  end
  return nil
end

function uvarint.encode(number)
  local text = ''
  while number >= 128 do
    text = text .. string.char(number % 128 + 128)
    number = math.floor(number / 128)
  end
  return text .. string.char(number)
end

return uvarint
