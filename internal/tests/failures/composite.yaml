package: failures

keys:
  Shelf: int16
  Spot: {fields: {aisle: string, shelf: Shelf, label: string}}
  # Mirror is Spot with its two strings in each other's places.
  Mirror: {fields: {label: string, shelf: Shelf, aisle: string}}
  Visitor: {fields: {device: uuid, site: uint64}}

records:
  Crate:
    fields:
      weight: uint32

collections:
  SpotMap: {kind: map, version: 1, key: Spot, value: uint32, capacity: 1000}
  SpotHashes: {kind: map, version: 1, key: Spot, value: uint32, capacity: 1000, storage: hashes}
  SpotSet: {kind: set, version: 1, key: Spot, capacity: 1000}
  SpotUnique: {kind: unique, version: 1, key: Spot, capacity: 1000}
  SpotHLL: {kind: hll, version: 1, key: Spot}
  SpotBloom: {kind: bloom, version: 1, key: Spot, capacity: 1000, error_rate: 1e-9}
  SpotBlobs: {kind: blob, version: 1, key: Spot}
  SpotObjects: {kind: object, version: 1, key: Spot, value: Crate}
  SpotRanking: {kind: ranking, version: 1, key: Spot, capacity: 1000, keep: 1000}

  MirrorMap: {kind: map, version: 1, key: Mirror, value: uint32, capacity: 1000}
  VisitorSet: {kind: set, version: 1, key: Visitor, capacity: 1000, partition: {day: day}}
