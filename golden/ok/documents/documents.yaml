package: documents

keys:
  UserID: uint64
  Delta: int8
  Slug: string
  DeviceID: uuid

enums:
  Operator: {bits: 3, values: [">=", "=", "<<"], constants: false}
  Country: {bits: 2, values: [CA, US]}
  State: {bits: 2, by: Country, values: {US: [NY, WA]}}

records:
  Package:
    json: true
    extensible: true
    fields:
      summary: {type: string, max: 100}
      homepage: {type: string, max: 50, optional: true}
      size: Size
      md5: {type: hex, size: 16}
      depends: {list: Dependency, max: 10}
      tags: {list: {type: string, max: 6}, max: 10}
      extra: {type: json, max: 40}
  Size:
    fields:
      download: varuint
      installed_kib: {type: varuint, optional: true}
  Dependency:
    fields:
      name: {type: string, max: 10}
      op: Operator
      version: {type: string, max: 10}

  # Place has a fixed width, so an array can hold it.
  Place:
    fields:
      country: Country
      state: State
      floor: int7
  Route:
    fields:
      open: bool
      from: Place
      to: {type: Place, optional: true}
      stops: {type: Place, count: 2}
      driver: UserID
      code: {type: Slug, size: 3}

  Profile:
    json: true
    fields:
      owner: {type: Slug, max: 20}
      device: DeviceID
      balance: varint
      address: ip
      scores: {list: uint8, max: 5}
      flags: {list: bool, max: 20}
      routes: {list: Route, max: 2}
      grid: {list: {list: {type: int4, optional: true}, max: 3}, max: 3}
      friends: {set: UserID, max: 50}
      deltas: {set: Delta, max: 300, optional: true}
      countries: {set: Country, max: 2}
      largest: {type: Size, optional: true}
      photo: {type: bytes, max: 200, optional: true}

collections:
  Packages: {kind: map, version: 1, key: string, value: Package, capacity: 100_000}
  Routes: {kind: array, version: 1, key: uint32, value: Route, capacity: 1000}
  Profiles: {kind: object, version: 1, key: UserID, value: Profile}
  Viewed: {kind: map, version: 1, key: UserID, value: {list: uint25, max: 50}, capacity: 10_000, ttl: 30d}
  Searches: {kind: map, version: 1, key: UserID, value: {list: {type: string, max: 30}, max: 3}, capacity: 10_000, storage: hashes}
  Friends: {kind: map, version: 1, key: UserID, value: {set: UserID, max: 500}, capacity: 10_000, partition: {site: string}}
