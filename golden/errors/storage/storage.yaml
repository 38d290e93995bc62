package: storage
collections:
  Misspelt: {kind: map, version: 1, key: uint32, value: bool, capacity: 10, storage: bucket}
  Dense: {kind: array, version: 1, key: uint32, value: bool, capacity: 10, storage: buckets}
  Numbers: {kind: set, version: 1, key: uint32, capacity: 10, storage: buckets}
  Long: {kind: map, version: 1, key: uint32, value: {type: bytes, max: 17KiB}, capacity: 10, storage: hashes}
  Longer: {kind: map, version: 1, key: uint32, value: {type: bytes, max: 257KiB}, capacity: 10}
  Crowded: {kind: set, version: 1, key: uuid, capacity: 10, shard_size: 8193}
