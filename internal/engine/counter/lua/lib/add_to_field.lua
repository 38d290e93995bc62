-- Adds to an integer field inside a packed record. Returns the new record, or nil on overflow.
--
-- The step is five arguments of a script, which Step.Args gives:
--   skip    the number of bytes before the field's first
--   amount  the magnitude to add, as bytes that line up with the field's
--   sign    1 or -1
--   top     the number of values that the field's bits can take in its first byte
--   bias    half of top for a signed field, which then overflows like an unsigned one, and otherwise 0
return function(record, skip, amount, sign, top, bias)
  skip, sign, top, bias = tonumber(skip), tonumber(sign), tonumber(top), tonumber(bias)

  local laterBytes, carry = '', 0
  for i = #amount, 2, -1 do
    local n = string.byte(record, skip + i) + sign * string.byte(amount, i) + carry
    carry = math.floor(n / 256)
    laterBytes = string.char(n - carry * 256) .. laterBytes
  end

  -- The high bits of the first byte may belong to another field.
  local firstByte = string.byte(record, skip + 1)
  local n = (firstByte + bias) % top + sign * string.byte(amount, 1) + carry
  if n < 0 or n >= top then return nil end
  firstByte = firstByte - firstByte % top + (n + bias) % top

  return string.sub(record, 1, skip) .. string.char(firstByte) .. laterBytes .. string.sub(record, skip + #amount + 1)
end
