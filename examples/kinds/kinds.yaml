package: kinds

records:
  Product:
    fields:
      cents: uint24
      name: {type: string, max: 40}
  User:
    fields:
      age: uint7
      bio: {type: string, max: 500}

collections:
  # Products holds the catalogue, by article number.
  Products: {kind: map, version: 1, key: string, value: Product, capacity: 10_000, storage: buckets}
  # Attempts counts each account's failed sign-ins for a quarter of an hour.
  Attempts: {kind: map, version: 1, key: string, value: uint8, capacity: 10_000, ttl: 15m, storage: buckets}
  # Pages keeps the rendered pages that are asked for most.
  Pages: {kind: cache, version: 1, key: string, value: {type: string, max: 16KiB}, max_memory: 8MiB, ttl: 10m}
  # Levels has a level for every player.
  Levels: {kind: array, version: 1, key: uint32, value: uint8, capacity: 1_000_000}
  # Subscribers holds the users who want the newsletter.
  Subscribers: {kind: set, version: 1, key: uint64, capacity: 10_000}
  # Active has a flag for each user who signed in on a day.
  Active: {kind: bitmap, version: 1, key: uint32, capacity: 1_000_000, partition: {day: day}}
  # Visitors counts each site's visitors by the day.
  Visitors:
    kind: unique
    version: 1
    key: string
    capacity: 10_000
    partition: {site: string, day: day}
    retention: 35d
  # Crawled remembers the pages that have been fetched.
  Crawled: {kind: bloom, version: 1, key: string, capacity: 10_000, error_rate: 1%}
  # Searches counts the different search terms in each language.
  Searches: {kind: hll, version: 1, key: string, partition: {language: string}}
  # Files holds uploads, by name.
  Files: {kind: blob, version: 1, key: string, max_size: 64MiB}
  # Users holds profiles whose properties are written separately.
  Users: {kind: object, version: 1, key: uint64, value: User}
  # Scores ranks the players, by name.
  Scores: {kind: ranking, version: 1, key: string, capacity: 10_000, keep: 10}
  # Jobs is a queue of work.
  Jobs: {kind: list, version: 1, value: {type: string, max: 100}}
