package: kinds

collections:
  Never: {kind: bloom, version: 1, key: string, capacity: 1000, error_rate: 0}
  Always: {kind: bloom, version: 1, key: string, capacity: 1000, error_rate: 1}
  Percent: {kind: bloom, version: 1, key: string, capacity: 1000, error_rate: 5}
  Narrow: {kind: unique, version: 1, key: uuid, capacity: 1000, bits: 8}
  Valued: {kind: set, version: 1, key: string, capacity: 1000, value: bool}
  Sized: {kind: hll, version: 1, key: string, capacity: 1000}
  Named: {kind: bitmap, version: 1, key: string, capacity: 1000}
