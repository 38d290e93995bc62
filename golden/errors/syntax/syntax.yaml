package: syntax
enums:
  Size:
    bits: 2
    values: [S, M
records:
