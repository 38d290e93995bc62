package: conformance

keys:
  Journey: {fields: {traveller: string, number: int16}}

records:
  # Waypoint has 41 bits.
  Waypoint:
    fields:
      north: int17
      east: int18
      floor: {type: uint5, optional: true}
  Attachment:
    fields:
      name: {type: string, max: 100}
      size: varuint
  # Dossier has a property of each type that is not flat, or that has no fixed width.
  Dossier:
    fields:
      home: Waypoint
      cover: {type: Attachment, optional: true}
      attachments: {list: Attachment, max: 5}
      grades: {list: uint7, max: 100}
      contacts: {set: int32, max: 100}
      nickname: {type: string, max: 63, optional: true}
      views: varuint
      address: ip
      extra: {type: json, max: 200}

collections:
  Trails: {kind: map, version: 1, key: Journey, value: {list: Waypoint, max: 20}, capacity: 100, ttl: 1h, partition: {site: string, day: day}, retention: 168h}
  Queries: {kind: map, version: 1, key: uuid, value: {list: {type: string, max: 70}, max: 4}, capacity: 100, storage: hashes}
  Circles: {kind: map, version: 1, key: string, value: {set: int64, max: 8}, capacity: 100, shard_size: 16, storage: hashes}
  Dossiers: {kind: object, version: 1, key: int64, value: Dossier}
