package: properties

records:
  User:
    fields:
      age: uint16

collections:
  Users: {kind: object, version: 1, key: uint64, value: User}
  Sessions: {kind: map, version: 1, key: uuid, value: uint32, capacity: 1000, ttl: 1h}
