package: promises

enums:
  Country:
    bits: 8
    values: [CA, MX, US]

records:
  # A Visit takes two bytes.
  Visit:
    fields:
      country: Country
      count: uint8

collections:
  Scores: {kind: map, version: 1, key: uint64, value: uint24, capacity: 1_000_000}
  Visits: {kind: array, version: 1, key: uint64, value: Visit, capacity: 750_000_000}

  # Each of these is as full as a default geometry gets, at 192 entries a shard.
  Numbers: {kind: map, version: 1, key: uint64, value: uint24, capacity: 49_152}
  Devices: {kind: map, version: 1, key: uuid, value: uint24, capacity: 49_152}
  Words: {kind: map, version: 1, key: string, value: uint24, capacity: 49_152}

  # These have many shards and little data.
  Totals: {kind: map, version: 1, key: uint64, value: int64, capacity: 1024, shard_size: 1}
  Seats: {kind: array, version: 1, key: uint64, value: Visit, capacity: 100_000, shard_size: 200}
  Notes: {kind: map, version: 1, key: string, value: {type: string, max: 400}, capacity: 100}
