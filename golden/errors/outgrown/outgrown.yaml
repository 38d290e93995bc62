package: outgrown
collections:
  Pages: {kind: map, version: 2, key: string, value: {type: bytes, max: 64KiB}, capacity: 10, shard_size: 500}
