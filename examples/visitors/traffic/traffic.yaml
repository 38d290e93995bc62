package: traffic

keys:
  UserID: uint32

collections:
  # Exact remembers each visitor's id.
  Exact:
    kind: set
    version: 1
    key: uuid
    capacity: 100_000
    storage: buckets
    partition: {site: string, day: day}
    retention: 35d
  # Hashed keeps 40 bits of a hash of each id.
  Hashed:
    kind: unique
    version: 1
    key: uuid
    bits: 40
    capacity: 100_000
    partition: {site: string, day: day}
    retention: 35d
  # Sketched takes the same memory for any number of visitors.
  Sketched:
    kind: hll
    version: 1
    key: uuid
    partition: {site: string, day: day}
    retention: 35d
  # Active has a flag for each user who signed in.
  Active:
    kind: bitmap
    version: 1
    key: UserID
    capacity: 10_000_000
    partition: {day: day}
    retention: 35d
