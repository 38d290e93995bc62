package: limits
enums:
  Size: {bits: 2, values: [S, M, L, XL]}
records:
  Note:
    fields:
      text: {type: string, max: 100}
collections:
  Notes: {kind: array, version: 1, key: uint32, value: Note, capacity: 10}
  Named: {kind: array, version: 1, key: string, value: bool, capacity: 10}
  Tiny: {kind: array, version: 1, key: uint8, value: bool, capacity: 1000}
  Crowded: {kind: map, version: 1, key: uint32, value: bool, capacity: 10, shard_size: 600, storage: hashes}
  Scores: {kind: zset, version: 1, key: uint32, capacity: 10}
