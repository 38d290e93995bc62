package: partitions

keys:
  UserID: uint32
  Tenant: string

collections:
  Visitors:
    kind: unique
    version: 1
    key: uuid
    capacity: 100_000_000
    partition:
      # The host name, without a port.
      site: string
      day: day
    retention: 35d
  Reach: {kind: hll, version: 1, key: uuid, partition: {hour: hour}, retention: 90s}
  Active: {kind: bitmap, version: 1, key: UserID, capacity: 80_000_000, partition: {day: day}}
  Quotas: {kind: map, version: 1, key: string, value: uint32, capacity: 1_000_000, partition: {tenant: Tenant, month: month}}
  Seats: {kind: array, version: 1, key: UserID, value: bool, capacity: 1000, partition: {type: int8, owner: UserID}}
