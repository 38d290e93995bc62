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
  # Profile has properties of one hash field and of several, and two children of one parent.
  Profile:
    fields:
      active: bool
      region: Region
      town: Town
      club: Club
      level: int5
      parts: {type: int64, count: 16}
      name: {type: string, max: 40}
      photo: {type: bytes, max: 600}
      motto: {type: string, max: 64}

# A collection that names a storage starts there, and takes half of its steps on the other.
collections:
  Notes: {kind: map, version: 1, key: Account, value: Note, capacity: 100, shard_size: 16, storage: hashes}
  Pages: {kind: map, version: 1, key: string, value: Note, capacity: 100, shard_size: 16, storage: buckets}
  Memos: {kind: map, version: 1, key: string, value: Note, capacity: 100, shard_size: 16, storage: buckets, codebook: notes.codebook}
  Wides: {kind: map, version: 1, key: Device, value: Wide, capacity: 100, storage: hashes}
  Texts: {kind: map, version: 1, key: int8, value: {type: string, max: 200}, capacity: 200, shard_size: 1, storage: buckets}
  Totals: {kind: map, version: 1, key: uint64, value: uint64, capacity: 100, shard_size: 16, storage: hashes}
  Balances: {kind: map, version: 1, key: string, value: int64, capacity: 100, storage: buckets}
  Cells: {kind: array, version: 1, key: uint64, value: Cell, capacity: 9_223_372_036_854_775_807, shard_size: 500}
  Levels: {kind: array, version: 1, key: int16, value: int12, capacity: 1000, shard_size: 300}

  Accounts: {kind: set, version: 1, key: Account, capacity: 100, shard_size: 16}
  Serials: {kind: set, version: 1, key: uint64, capacity: 100}
  Words: {kind: set, version: 1, key: string, capacity: 100, shard_size: 16, storage: hashes}
  Devices: {kind: set, version: 1, key: Device, capacity: 100, storage: buckets}
  Readers: {kind: unique, version: 1, key: string, capacity: 100, shard_size: 16}
  Buyers: {kind: unique, version: 1, key: uint64, capacity: 100, bits: 16}
  Reach: {kind: hll, version: 1, key: uint64}
  Searches: {kind: hll, version: 1, key: string}
  Flags: {kind: bitmap, version: 1, key: uint64, capacity: 9_223_372_036_854_775_807, shard_size: 504}
  Links: {kind: bloom, version: 1, key: string, capacity: 100, error_rate: 1%}
  Orders: {kind: bloom, version: 1, key: Account, capacity: 50_000, error_rate: 0.001}

  Sessions: {kind: map, version: 1, key: Account, value: Note, capacity: 100, shard_size: 16, ttl: 1h, storage: buckets}
  Drafts: {kind: map, version: 1, key: string, value: Note, capacity: 100, shard_size: 16, ttl: 1h, storage: hashes}
  Tokens: {kind: map, version: 1, key: Device, value: Note, capacity: 100, shard_size: 16, ttl: 1h, storage: buckets}
  Quotas: {kind: map, version: 1, key: string, value: int64, capacity: 100, ttl: 1h, storage: hashes}
  Files: {kind: blob, version: 1, key: string, chunk_size: 1KiB, max_size: 8KiB}
  Uploads: {kind: blob, version: 1, key: Account, chunk_size: 1KiB, max_size: 8KiB, ttl: 1h}
  Members: {kind: object, version: 1, key: string, value: Profile}
  Guests: {kind: object, version: 1, key: Device, value: Profile, ttl: 1h}
  Players: {kind: ranking, version: 1, key: uint64, capacity: 100, shard_size: 16, keep: 3}
  Debtors: {kind: ranking, version: 1, key: Account, capacity: 100, keep: 1}
  Phrases: {kind: ranking, version: 1, key: string, capacity: 100, keep: 12}
  Jobs: {kind: list, version: 1, value: Note, shard_size: 3}
  Lines: {kind: list, version: 1, value: {type: string, max: 200}, shard_size: 1}
  Samples: {kind: list, version: 1, value: int64}

  DailyNotes: {kind: map, version: 1, key: string, value: Note, capacity: 100, partition: &daily {site: string, day: day}, retention: 168h, storage: hashes}
  DailyLevels: {kind: array, version: 1, key: int16, value: int12, capacity: 1000, shard_size: 300, partition: *daily, retention: 168h}
  DailyAccounts: {kind: set, version: 1, key: Account, capacity: 100, partition: *daily, retention: 168h}
  DailyWords: {kind: set, version: 1, key: string, capacity: 100, partition: *daily, retention: 168h, storage: buckets}
  DailyReaders: {kind: unique, version: 1, key: Device, capacity: 100, partition: *daily, retention: 168h}
  DailyReach: {kind: hll, version: 1, key: uint64, partition: *daily, retention: 168h}
  DailyFlags: {kind: bitmap, version: 1, key: uint64, capacity: 9_223_372_036_854_775_807, shard_size: 504, partition: *daily, retention: 168h}
  DailyLinks: {kind: bloom, version: 1, key: string, capacity: 100, error_rate: 1%, partition: *daily, retention: 168h}
  DailyDrafts: {kind: map, version: 1, key: string, value: Note, capacity: 100, ttl: 1h, partition: *daily, retention: 168h, storage: buckets}
  DailyFiles: {kind: blob, version: 1, key: string, chunk_size: 1KiB, max_size: 8KiB, partition: *daily, retention: 168h}
  DailyMembers: {kind: object, version: 1, key: Account, value: Profile, partition: *daily, retention: 168h}
  DailyPlayers: {kind: ranking, version: 1, key: uint64, capacity: 100, keep: 3, partition: *daily, retention: 168h}
  DailyJobs: {kind: list, version: 1, value: Note, shard_size: 3, partition: *daily, retention: 168h}
