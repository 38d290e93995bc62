package: conformance

keys:
  Account: int64
  Device: uuid

enums:
  Region:
    bits: 3
    values: [North, South, West]
  Town:
    bits: 4
    by: Region
    values:
      North: [Alta, Bodo]
      South: [Cadiz]
  Club:
    bits: 2
    by: Region
    values:
      North: [Skiers]
      South: [Divers, Rowers]

records:
  # Note is short as a rule, and now and then needs many hash fields.
  Note:
    fields:
      serial: uint64
      title: {type: string, max: 40}
      body: {type: bytes, max: 600}
  # Wide never fits one hash field.
  Wide:
    fields:
      parts: {type: int64, count: 16}
  # Cell has no field that starts or ends on a byte boundary by design.
  Cell:
    fields:
      active: bool
      region: Region
      town: Town
      club: Club
      level: int5
      logins: uint64
      balance: int64

collections:
  Notes: {kind: map, version: 1, key: Account, value: Note, capacity: 100, shard_size: 16}
  Pages: {kind: map, version: 1, key: string, value: Note, capacity: 100, shard_size: 16}
  Wides: {kind: map, version: 1, key: Device, value: Wide, capacity: 100}
  Texts: {kind: map, version: 1, key: int8, value: {type: string, max: 200}, capacity: 200, shard_size: 1}
  Totals: {kind: map, version: 1, key: uint64, value: uint64, capacity: 100, shard_size: 16}
  Balances: {kind: map, version: 1, key: string, value: int64, capacity: 100}
  Cells: {kind: array, version: 1, key: uint64, value: Cell, capacity: 9_223_372_036_854_775_807, shard_size: 500}
  Levels: {kind: array, version: 1, key: int16, value: int12, capacity: 1000, shard_size: 300}
