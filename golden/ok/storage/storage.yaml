package: storage

keys:
  UserID: uint64
  # TTL has the name of a method.
  TTL: string

records:
  # Upsert has the name of a method, as do its fields.
  Upsert:
    fields:
      replace: bool
      get_and_touch: {type: string, max: 300}

collections:
  # Pages is new, so it is on buckets, which take values of this length.
  Pages: {kind: map, version: 1, key: string, value: {type: bytes, max: 256KiB}, capacity: 10_000}
  Sessions: {kind: map, version: 1, key: TTL, value: Upsert, capacity: 1_000_000, shard_size: 8192, ttl: 30m}
  # Quotas has parts with the names of a parameter and of a package.
  Quotas: {kind: map, version: 1, key: UserID, value: uint1, capacity: 1000, ttl: 1h, partition: {limit: string, shardimpl: uint8}}
  Balances: {kind: map, version: 1, key: UserID, value: int32, capacity: 1000, ttl: 1d, storage: hashes}
  Tokens: {kind: set, version: 1, key: uuid, capacity: 1000}
  Tags: {kind: set, version: 1, key: string, capacity: 1000, storage: hashes}
  # Kept has a lock entry without a storage, so it is on hashes and has no further method.
  Kept: {kind: map, version: 1, key: UserID, value: uint8, capacity: 1000}
