-- Applies a step that may have a limit. Returns the new record, or nil if nothing is to change, and then the
-- script's reply: a list of the new record, a list of the old record and 0 at the limit, or 0 on overflow.
--
-- The arguments are those of add_to_field. With a limit they end in one more amount: how far the least value
-- that is refused lies above the least that the field can hold.
return function(record, skip, amount, sign, top, bias, leastRefused)
  local add = require('add_to_field')
  if leastRefused and add(record, skip, leastRefused, -1, top, bias) then return nil, {record, 0} end
  local sum = add(record, skip, amount, sign, top, bias)
  return sum, sum and {sum} or 0
end
