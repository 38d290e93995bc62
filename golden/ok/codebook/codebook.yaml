# Package codebook had one codebook at version 1, and has another now. Their phrases could pass for Go.
package: codebook

records:
  Note:
    fields:
      stars: uint3
      title: {type: string, max: 40}
      body: {type: bytes, max: 1KiB}

collections:
  Notes: {kind: map, version: 2, key: uint32, value: Note, capacity: 1000, codebook: notes.codebook}
  Drafts: {kind: map, version: 2, key: string, value: {type: string, max: 200}, capacity: 1000, ttl: 1h, partition: {site: string}, codebook: notes.codebook}
