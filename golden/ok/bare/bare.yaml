# Package bare has values with no record around them, under each sort of key.
package: bare

keys:
  Slug: string
  Device: uuid

enums:
  Plan: {bits: 2, values: [free, paid]}

collections:
  Views: {kind: map, version: 1, key: Slug, value: uint24, capacity: 1_000_000}
  Names: {kind: map, version: 1, key: int64, value: {type: string, max: 80}, capacity: 1000}
  Levels: {kind: map, version: 1, key: Device, value: {type: int7, optional: true}, capacity: 1000}
  Balances: {kind: array, version: 1, key: uint8, value: int64, capacity: 256}
  Plans: {kind: array, version: 1, key: uint64, value: Plan, capacity: 5_000_000_000}
  Switch: {kind: array, version: 1, key: int8, value: bool, capacity: 1}
