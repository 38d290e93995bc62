# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "traffic"

collections:
  - name: "Active"
    versions:
      - version: 1
        fingerprint: "a3acd7f5"
        prefix: "active"
        kind: "bitmap"
        key: "uint32"
        partition:
          - {name: "day", type: "day"}
  - name: "Exact"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "8b973af2"
        prefix: "exact"
        kind: "set"
        key: "uuid"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "Hashed"
    versions:
      - version: 1
        fingerprint: "844fc134"
        prefix: "hashed"
        kind: "unique"
        key: "uuid"
        hash_bits: 40
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "Sketched"
    versions:
      - version: 1
        fingerprint: "ba7764a5"
        prefix: "sketched"
        kind: "hll"
        key: "uuid"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}

end: true
