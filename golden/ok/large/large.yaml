package: large

keys:
  UserID: uint64

enums:
  Country:
    bits: 8
    values: [CA, US]
  State:
    bits: 8
    by: Country
    values:
      CA: [BC, ON]
      US: [NY, WA]

records:
  User:
    fields:
      age: uint7
      country: Country
      state: State
      nickname: {type: string, max: 200}
      rating: {type: int4, optional: true}
  Job:
    fields:
      user: uint64
      command: {type: string, max: 100}

collections:
  Sessions: {kind: map, version: 1, key: uuid, value: uint32, capacity: 1_000_000, ttl: 15m}
  Uploads: {kind: blob, version: 1, key: string, chunk_size: 8MiB, max_size: 1024GiB, ttl: 7d}
  Users: {kind: object, version: 1, key: UserID, value: User}
  Scores: {kind: ranking, version: 1, key: UserID, capacity: 1_000_000_000, keep: 10_000}
  Jobs: {kind: list, version: 1, value: Job}

  # The rest have the least settings that a schema may give, and partitions.
  Codes: {kind: map, version: 1, key: string, value: bool, capacity: 1, ttl: 1s, partition: {site: string}}
  Marks: {kind: blob, version: 1, key: int8, max_size: 1, ttl: 1s, partition: {hour: hour}, retention: 1h}
  Guests: {kind: object, version: 1, key: string, value: Job, ttl: 1s, partition: {day: day}, retention: 1d}
  Winners: {kind: ranking, version: 1, key: string, capacity: 1, keep: 1, shard_size: 1, partition: {month: month}}
  Signals: {kind: list, version: 1, value: bool, shard_size: 1, partition: {user: UserID}}
