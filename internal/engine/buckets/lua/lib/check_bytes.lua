-- Returns the check bytes of a bucket that has some length with them, as check of format.go does. A bucket
-- without entries has none.
return function(index, length)
  if length <= 2 then return '' end
  local sum = (length * 31421 + index * 257 + 39741) % 65521
  return string.char((sum - sum % 256) / 256, sum % 256)
end
