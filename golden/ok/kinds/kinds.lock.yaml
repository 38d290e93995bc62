# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "kinds"

collections:
  - name: "Banned"
    versions:
      - version: 1
        fingerprint: "6088e303"
        prefix: "banned"
        kind: "set"
        key: "uint64"
  - name: "Devices"
    versions:
      - version: 1
        fingerprint: "a1cea48b"
        prefix: "devices"
        kind: "unique"
        key: "uuid"
        hash_bits: 44
  - name: "Searches"
    versions:
      - version: 1
        fingerprint: "f544a0c2"
        prefix: "searches"
        kind: "hll"
        key: "string"
  - name: "Seen"
    versions:
      - version: 1
        fingerprint: "07dded2f"
        prefix: "seen"
        kind: "bloom"
        key: "string"
        capacity: 1000000000
        error_rate: 0.001
  - name: "Tags"
    versions:
      - version: 1
        fingerprint: "a5ad430b"
        prefix: "tags"
        kind: "set"
        key: "string"
  - name: "Verified"
    versions:
      - version: 1
        fingerprint: "7548e526"
        prefix: "verified"
        kind: "bitmap"
        key: "uint64"

end: true
