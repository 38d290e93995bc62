package: composite

keys:
  # A Cap limits how often one user sees one campaign.
  Cap:
    fields:
      # User may be declared later.
      user: UserID
      campaign: {type: uint32, was: ad}
  UserID: uint64
  DeviceID: uuid
  Site: string
  Everything:
    fields: {site: Site, device: DeviceID, type: int8, k: uint64, p: string, id: uuid, offset: int64, path: string}
  Unused: {fields: {a: uint8, b: uint8}}

records:
  Note:
    fields:
      stars: uint3

collections:
  Caps: {kind: map, version: 1, key: Cap, value: uint16, capacity: 1_000_000, ttl: 1h}
  Seen: {kind: set, version: 1, key: Everything, capacity: 1000}
  Reach: {kind: unique, version: 1, key: Cap, capacity: 1000, bits: 16}
  Daily: {kind: hll, version: 1, key: Cap, partition: {day: day}}
  Shown: {kind: bloom, version: 1, key: Cap, capacity: 1000, error_rate: 1%}
  Files: {kind: blob, version: 1, key: Everything}
  Notes: {kind: object, version: 1, key: Cap, value: Note}
  Clicks: {kind: ranking, version: 1, key: Cap, capacity: 1000, keep: 10}
