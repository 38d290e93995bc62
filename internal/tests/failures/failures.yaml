package: failures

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
  Profile:
    fields:
      age: uint8
      name: {type: string, max: 100}
      story: {type: string, max: 4000}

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

  # These are measured, or filled to their capacity.
  Guests: {kind: unique, version: 1, key: uuid, capacity: 1_000_000}
  Glimpses: {kind: unique, version: 1, key: uuid, capacity: 1_000_000, bits: 44}
  Members: {kind: set, version: 1, key: uint64, capacity: 1_000_000}
  Tickets: {kind: set, version: 1, key: uuid, capacity: 1_000_000}
  Sketch: {kind: hll, version: 1, key: uuid}
  Flags: {kind: bitmap, version: 1, key: uint64, capacity: 200_000_000_000}

  # These are small.
  Debts: {kind: set, version: 1, key: int64, capacity: 100}
  Badges: {kind: set, version: 1, key: uint64, capacity: 100}
  Tags: {kind: set, version: 1, key: string, capacity: 1000}
  Callers: {kind: unique, version: 1, key: uint64, capacity: 1000}

  Daily: {kind: unique, version: 1, key: uint64, capacity: 5000, partition: {site: string, day: day}}
  Pairs: {kind: set, version: 1, key: uint64, capacity: 100, partition: {owner: string, site: string}}
  Active: {kind: bitmap, version: 1, key: uint64, capacity: 100_000, shard_size: 4096, partition: {day: day}}

  Films: {kind: blob, version: 1, key: string}
  Scraps: {kind: blob, version: 1, key: string, chunk_size: 1KiB}
  Profiles: {kind: object, version: 1, key: uint64, value: Profile}
  League: {kind: ranking, version: 1, key: uint64, capacity: 1_000_000, keep: 100}
  Podium: {kind: ranking, version: 1, key: uint64, capacity: 1000, keep: 5}
  Jobs: {kind: list, version: 1, value: uint64}
  Chores: {kind: list, version: 1, value: uint64, shard_size: 4}

  # Leases is Numbers with a ttl.
  Leases: {kind: map, version: 1, key: uint64, value: uint24, capacity: 49_152, ttl: 1h}
  Sessions: {kind: map, version: 1, key: uint64, value: uint24, capacity: 10, ttl: 1h}
