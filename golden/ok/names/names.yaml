# Package names has text that YAML or Go would take for something else.
package: names

enums:
  # A comment stays a comment: */ and
  # +build ignore
  # go:build ignore
  Label:
    bits: 4
    values: [NO, ON, NULL, 007, 7, Curaçao, {label: A+, name: APos}]
  Quiet:
    bits: 4
    constants: false
    values: ['say "hi"', 'a,b', 'back\slash', 100%d]

records:
  Awkward:
    fields:
      type: Label
      ctx: uint8
      err: bool
      key: Quiet
      value: int4

collections:
  Store: {kind: array, version: 1, key: uint16, value: Awkward, capacity: 100, prefix: "a:{b}*"}
