package: large

collections:
  Crumbs: {kind: blob, version: 1, key: string, chunk_size: 100}
  Nothing: {kind: blob, version: 1, key: string, max_size: 0}
  Bare: {kind: object, version: 1, key: string, value: uint8}
  Endless: {kind: ranking, version: 1, key: string, capacity: 1000}
  Wide: {kind: ranking, version: 1, key: string, capacity: 1000, keep: 10_001}
  Keyed: {kind: list, version: 1, key: string, value: uint8}
  Vague: {kind: map, version: 1, key: string, value: uint8, capacity: 1000, ttl: 30}
  Fading: {kind: set, version: 1, key: string, capacity: 1000, ttl: 1h}
