# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "composite"

records:
  - id: "Note"
    name: "Note"
    last_id: 1
    fields:
      - {id: 1, name: "stars"}

collections:
  - name: "Caps"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "3f1e201c"
        prefix: "caps"
        kind: "map"
        key: "composite"
        expires: true
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 16}
        samples:
          - {bytes: "0000", values: ["0"]}
          - {bytes: "ffff", values: ["65535"]}
          - {bytes: "f510", values: ["62736"]}
  - name: "Clicks"
    versions:
      - version: 1
        fingerprint: "137a657e"
        prefix: "clicks"
        kind: "ranking"
        key: "composite"
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}
  - name: "Daily"
    versions:
      - version: 1
        fingerprint: "bf048ea2"
        prefix: "daily"
        kind: "hll"
        key: "composite"
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}
        partition:
          - {name: "day", type: "day"}
  - name: "Files"
    versions:
      - version: 1
        fingerprint: "8461fb50"
        prefix: "files"
        kind: "blob"
        key: "composite"
        key_parts:
          - {name: "site", type: "string"}
          - {name: "device", type: "uuid"}
          - {name: "type", type: "int8"}
          - {name: "k", type: "uint64"}
          - {name: "p", type: "string"}
          - {name: "id", type: "uuid"}
          - {name: "offset", type: "int64"}
          - {name: "path", type: "string"}
  - name: "Notes"
    versions:
      - version: 1
        fingerprint: "2882753d"
        prefix: "notes"
        kind: "object"
        key: "composite"
        record: "Note"
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}
        fields:
          - {id: 1, name: "stars", type: "uint", bits: 3}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "e0", values: ["7"]}
          - {bytes: "00", values: ["0"]}
  - name: "Reach"
    versions:
      - version: 1
        fingerprint: "6be10986"
        prefix: "reach"
        kind: "unique"
        key: "composite"
        hash_bits: 16
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}
  - name: "Seen"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "bbb9f04e"
        prefix: "seen"
        kind: "set"
        key: "composite"
        key_parts:
          - {name: "site", type: "string"}
          - {name: "device", type: "uuid"}
          - {name: "type", type: "int8"}
          - {name: "k", type: "uint64"}
          - {name: "p", type: "string"}
          - {name: "id", type: "uuid"}
          - {name: "offset", type: "int64"}
          - {name: "path", type: "string"}
  - name: "Shown"
    versions:
      - version: 1
        fingerprint: "5603ef84"
        prefix: "shown"
        kind: "bloom"
        key: "composite"
        capacity: 1000
        error_rate: 0.01
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", was: ["ad"], type: "uint32"}

end: true
