# Package shop has the collections that move to buckets. The released generator writes its lock.
package: shop

collections:
  Notes: {kind: map, version: 1, key: string, value: {type: string, max: 2000}, capacity: 200}
  Counts: {kind: map, version: 1, key: int64, value: uint32, capacity: 200, shard_size: 16}
  Carts: {kind: map, version: 1, key: uuid, value: {type: string, max: 2000}, capacity: 200, ttl: 30d}
  Orders: {kind: map, version: 1, key: int64, value: uint32, capacity: 200, ttl: 30d, partition: {shop: string, day: day}, retention: 36500d}
  Rare: {kind: map, version: 1, key: int64, value: uint32, capacity: 1_000_000}
  Names: {kind: set, version: 1, key: string, capacity: 200, shard_size: 16}
  Cards: {kind: set, version: 1, key: uuid, capacity: 200, shard_size: 16}
