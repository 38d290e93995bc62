# Package app uses everything that format 2 adds. Its lock began as that of package older.
package: app

enums:
  Operator: {bits: 3, values: [before, exactly, at least]}

keys:
  UserID: uint64
  Cap: {fields: {user: UserID, campaign: int32}}
  Path: {fields: {site: string, device: uuid, page: string}}

records:
  Package:
    json: true
    fields:
      summary: {type: string, max: 1000}
      homepage: {type: string, max: 500, optional: true}
      owner: UserID
      size: Size
      corner: {type: Point, optional: true}
      change: varint
      md5: {type: hex, size: 16}
      mirror: ip
      depends: {list: Dependency, max: 100}
      tags: {list: {type: string, max: 60}, max: 100}
      votes: {list: uint3, max: 20}
      operators: {set: Operator, max: 3}
      offsets: {set: int32, max: 10}
      extra: {type: json, max: 4KiB}
  Size:
    fields:
      download: varuint
      installed_kib: {type: varuint, optional: true}
  Dependency:
    fields:
      name: {type: string, max: 100}
      op: Operator
  Point:
    fields:
      x: int5
      y: int5
  Line:
    fields:
      ends: {type: Point, count: 2}
  Profile:
    extensible: true
    fields:
      age: uint7
      name: {type: string, max: 40}
      visits: varuint
      verified: bool

collections:
  Packages: {kind: map, version: 1, key: string, value: Package, capacity: 8, codebook: app.codebook}
  Profiles: {kind: map, version: 1, key: uint32, value: Profile, capacity: 8}
  Notes: {kind: map, version: 2, key: uint32, value: {type: string, max: 200}, capacity: 8, shard_size: 2, storage: hashes, codebook: app.codebook}
  Counts: {kind: map, version: 1, key: int64, value: uint16, capacity: 8, shard_size: 2}
  Caps: {kind: map, version: 1, key: Cap, value: uint8, capacity: 8, ttl: 36500d, partition: {day: day}, retention: 36500d}
  Viewed: {kind: map, version: 1, key: uuid, value: {list: uint20, max: 3}, capacity: 8, ttl: 36500d}
  Friends: {kind: map, version: 1, key: UserID, value: {set: UserID, max: 100}, capacity: 8, storage: hashes}
  Lines: {kind: array, version: 1, key: uint32, value: Line, capacity: 16, shard_size: 4}
  Paths: {kind: set, version: 1, key: Path, capacity: 8}
  Reach: {kind: hll, version: 1, key: Cap}
  Scores: {kind: ranking, version: 1, key: Cap, capacity: 8, keep: 2}
  Sizes: {kind: object, version: 1, key: Path, value: Size}
  Pages: {kind: cache, version: 2, key: string, value: {type: string, max: 200}, max_memory: 1MiB, ttl: 36500d, codebook: app.codebook}
