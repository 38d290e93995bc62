# Package sizes holds the collections that compare buckets with hashes, for each size of value.
package: sizes

# A collection without a prefix to its name has the default storage, which is buckets.
collections:
  Counts: {kind: map, version: 1, key: uint32, value: uint24, capacity: 1_000_000}
  HashCounts: {kind: map, version: 1, key: uint32, value: uint24, capacity: 1_000_000, storage: hashes}
  TenfoldCounts: {kind: map, version: 1, key: uint32, value: uint24, capacity: 10_000_000}

  Tokens: {kind: map, version: 1, key: uint64, value: {type: string, size: 8}, capacity: 250_000}
  HashTokens: {kind: map, version: 1, key: uint64, value: {type: string, size: 8}, capacity: 250_000, storage: hashes}
  TenfoldTokens: {kind: map, version: 1, key: uint64, value: {type: string, size: 8}, capacity: 2_500_000}

  Visitors: {kind: set, version: 1, key: uuid, capacity: 250_000}
  HashVisitors: {kind: set, version: 1, key: uuid, capacity: 250_000, storage: hashes}
  TenfoldVisitors: {kind: set, version: 1, key: uuid, capacity: 2_500_000}

  Text3: {kind: map, version: 1, key: uuid, value: {type: string, size: 3}, capacity: 100_000}
  HashText3: {kind: map, version: 1, key: uuid, value: {type: string, size: 3}, capacity: 100_000, storage: hashes}

  Text8: {kind: map, version: 1, key: uuid, value: {type: string, size: 8}, capacity: 100_000}
  HashText8: {kind: map, version: 1, key: uuid, value: {type: string, size: 8}, capacity: 100_000, storage: hashes}

  Text20: {kind: map, version: 1, key: uuid, value: {type: string, size: 20}, capacity: 100_000}
  HashText20: {kind: map, version: 1, key: uuid, value: {type: string, size: 20}, capacity: 100_000, storage: hashes}

  Text50: {kind: map, version: 1, key: uuid, value: {type: string, size: 50}, capacity: 100_000}
  HashText50: {kind: map, version: 1, key: uuid, value: {type: string, size: 50}, capacity: 100_000, storage: hashes}

  Text100: {kind: map, version: 1, key: uuid, value: {type: string, max: 150}, capacity: 100_000}
  HashText100: {kind: map, version: 1, key: uuid, value: {type: string, max: 150}, capacity: 100_000, storage: hashes}
  TenfoldText100: {kind: map, version: 1, key: uuid, value: {type: string, max: 150}, capacity: 1_000_000}

  Text300: {kind: map, version: 1, key: uuid, value: {type: string, max: 450}, capacity: 100_000}
  HashText300: {kind: map, version: 1, key: uuid, value: {type: string, max: 450}, capacity: 100_000, storage: hashes}
  TenfoldText300: {kind: map, version: 1, key: uuid, value: {type: string, max: 450}, capacity: 1_000_000}

  Text1000: {kind: map, version: 1, key: uuid, value: {type: string, max: 1500}, capacity: 100_000}
  HashText1000: {kind: map, version: 1, key: uuid, value: {type: string, max: 1500}, capacity: 100_000, storage: hashes}
  TenfoldText1000: {kind: map, version: 1, key: uuid, value: {type: string, max: 1500}, capacity: 1_000_000}

  Text2K: {kind: map, version: 1, key: uuid, value: {type: string, max: 3KiB}, capacity: 50_000}
  HashText2K: {kind: map, version: 1, key: uuid, value: {type: string, max: 3KiB}, capacity: 50_000, storage: hashes}

  Text4K: {kind: map, version: 1, key: uuid, value: {type: string, max: 6KiB}, capacity: 20_000}
  HashText4K: {kind: map, version: 1, key: uuid, value: {type: string, max: 6KiB}, capacity: 20_000, storage: hashes}

  Text8K: {kind: map, version: 1, key: uuid, value: {type: string, max: 12KiB}, capacity: 20_000}
  HashText8K: {kind: map, version: 1, key: uuid, value: {type: string, max: 12KiB}, capacity: 20_000, storage: hashes}

  Text16K: {kind: map, version: 1, key: uuid, value: {type: string, max: 24KiB}, capacity: 40_000}
