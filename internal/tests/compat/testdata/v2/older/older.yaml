# Package older is the release before package app: it lacks a codebook, and the fields that app has added.
package: older

records:
  Profile:
    extensible: true
    fields:
      age: uint7
      name: {type: string, max: 10}

collections:
  Profiles: {kind: map, version: 1, key: uint32, value: Profile, capacity: 8}
  Notes: {kind: map, version: 1, key: uint32, value: {type: string, max: 200}, capacity: 8, shard_size: 2, storage: hashes}
  Pages: {kind: cache, version: 1, key: string, value: {type: string, max: 200}, max_memory: 1MiB, ttl: 36500d}
