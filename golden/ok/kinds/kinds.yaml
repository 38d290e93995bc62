package: kinds

keys:
  UserID: uint64

collections:
  Banned: {kind: set, version: 1, key: UserID, capacity: 50_000_000}
  Tags: {kind: set, version: 1, key: string, capacity: 1000, shard_size: 64}
  Devices: {kind: unique, version: 1, key: uuid, capacity: 1_000_000_000, bits: 44}
  Searches: {kind: hll, version: 1, key: string}
  Verified: {kind: bitmap, version: 1, key: UserID, capacity: 200_000_000_000}
  # The URLs that the crawler has fetched.
  Seen: {kind: bloom, version: 1, key: string, capacity: 1_000_000_000, error_rate: 0.1%}
