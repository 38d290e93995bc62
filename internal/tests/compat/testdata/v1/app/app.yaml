# Package app has a collection for every stored form. Its lock began as that of package older, so
# its codes and ids do not follow the order below.
package: app

enums:
  Country: {bits: 4, values: [CA, {label: Myanmar, was: Burma}, NO, US]}
  State:
    bits: 3
    by: Country
    values:
      CA: [BC]
      NO: [Oslo]
      US: [NY, TX, WA]

records:
  Thing:
    fields:
      flag: bool
      count: uint25
      delta: int7
      ratio: float32
      mass: float64
      lat: {type: decimal, min: -90, max: 90, places: 5}
      price: {type: decimal, min: 1, max: 500, places: 2}
      seen: {type: time, unit: s}
      id: uuid
      country: Country
      state: State
      code: {type: string, size: 3}
      hash: {type: bytes, size: 2}
      marks: {type: uint3, count: 3}
      rating: {type: int4, optional: true}
      data: {type: bytes, max: 20}
      name: {type: string, max: 200}
  Account:
    fields:
      stars: uint3
      sessions: {type: uint16, was: logins}
      country: Country
  Place:
    fields:
      visits: uint8
      state: State
      country: Country
  User:
    fields:
      age: uint7
      country: Country
      bio: {type: string, max: 200}

collections:
  Things: {kind: map, version: 1, key: int64, value: Thing, capacity: 8}
  Hits: {kind: map, version: 1, key: string, value: uint16, capacity: 8}
  Sessions: {kind: map, version: 1, key: uuid, value: uint32, capacity: 8, ttl: 36500d}
  Accounts: {kind: map, version: 2, key: uint32, value: Account, capacity: 8, shard_size: 2}
  Places: {kind: array, version: 2, key: uint32, value: Place, capacity: 16, shard_size: 4}
  Numbers: {kind: set, version: 1, key: int64, capacity: 8, shard_size: 2}
  Tags: {kind: set, version: 1, key: string, capacity: 8}
  Devices: {kind: set, version: 1, key: uuid, capacity: 8}
  Visitors: {kind: unique, version: 1, key: string, capacity: 8, bits: 44, partition: {site: string, day: day}, retention: 36500d}
  Reach: {kind: hll, version: 1, key: uuid, partition: {month: month}}
  Active: {kind: bitmap, version: 1, key: uint32, capacity: 200, shard_size: 64, partition: {zone: int8, hour: hour}}
  Seen: {kind: bloom, version: 1, key: uint64, capacity: 300, error_rate: 1%}
  Files: {kind: blob, version: 1, key: string, chunk_size: 1KiB, max_size: 4KiB}
  Drafts: {kind: blob, version: 1, key: uint32, chunk_size: 1KiB, max_size: 4KiB, ttl: 36500d}
  Users: {kind: object, version: 1, key: uuid, value: User, ttl: 36500d}
  Scores: {kind: ranking, version: 1, key: int32, capacity: 8, keep: 2}
  Words: {kind: ranking, version: 1, key: string, capacity: 8, keep: 2}
  Jobs: {kind: list, version: 1, value: {type: string, max: 20}, shard_size: 2}
