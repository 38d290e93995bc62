# Edit freely until you store data. After that, the lock that generate writes
# beside this file refuses any edit that would misread what is stored.

keys:
  # A UserID is a type of its own, so no other id compiles in its place.
  UserID: uint64

enums:
  # A Plan is what a user pays for.
  Plan:
    bits: 3 # room for 7 labels, which can be added at any time
    values: [free, team, enterprise]

records:
  # A User is packed bit by bit. Comments like this one become Go doc comments.
  User:
    fields:
      plan: Plan
      verified: bool
      logins: uint20 # any width from uint1 to uint64, or int2 to int64
      age: {type: uint7, optional: true}
      balance: {type: decimal, min: -10_000, max: 10_000, places: 2}
      joined: {type: time, unit: d}
      name: {type: string, max: 50} # in bytes

collections:
  # Users holds each user by id.
  Users:
    kind: map # or array, set, unique, hll, bitmap, bloom, blob, object, ranking, list
    version: 1 # raise it when an edit changes what stored bits mean
    key: UserID
    value: User
    capacity: 1_000_000 # sizes the shards; a map works past it
    # storage: hashes # the default, buckets, takes less memory
    # ttl: 35d
    # partition: {tenant: string}
