# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "kinds"

records:
  - id: "Product"
    name: "Product"
    last_id: 2
    fields:
      - {id: 1, name: "cents"}
      - {id: 2, name: "name"}
  - id: "User"
    name: "User"
    last_id: 2
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "bio"}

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
  - name: "Attempts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "cd449536"
        prefix: "attempts"
        kind: "map"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "uint", bits: 8}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "ff", values: ["255"]}
          - {bytes: "10", values: ["16"]}
  - name: "Crawled"
    versions:
      - version: 1
        fingerprint: "ec1c1075"
        prefix: "crawled"
        kind: "bloom"
        key: "string"
        capacity: 10000
        error_rate: 0.01
  - name: "Files"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "files"
        kind: "blob"
        key: "string"
  - name: "Jobs"
    versions:
      - version: 1
        fingerprint: "25ceb9e3"
        prefix: "jobs"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "string", max: 100}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Levels"
    versions:
      - version: 1
        fingerprint: "cd1f456b"
        prefix: "levels"
        kind: "array"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 8}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "ff", values: ["255"]}
          - {bytes: "10", values: ["16"]}
  - name: "Pages"
    versions:
      - version: 1
        fingerprint: "7b148ca6"
        prefix: "pages"
        kind: "cache"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "string", max: 16384}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Products"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "3cc7c1a1"
        prefix: "products"
        kind: "map"
        key: "string"
        record: "Product"
        fields:
          - {id: 1, name: "cents", type: "uint", bits: 24}
          - {id: 2, name: "name", type: "string", max: 40}
        samples:
          - {bytes: "000000", values: ["0", "''"]}
          - {bytes: "ffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["16777215", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "eef5106b71696164796e636e6d766a6570766376677a", values: ["15660304", "'kqiadyncnmvjepvcvgz'"]}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "d9712a20"
        prefix: "scores"
        kind: "ranking"
        key: "string"
  - name: "Searches"
    versions:
      - version: 1
        fingerprint: "4a106385"
        prefix: "searches"
        kind: "hll"
        key: "string"
        partition:
          - {name: "language", type: "string"}
  - name: "Subscribers"
    versions:
      - version: 1
        fingerprint: "6088e303"
        prefix: "subscribers"
        kind: "set"
        key: "uint64"
  - name: "Users"
    versions:
      - version: 1
        fingerprint: "00311946"
        prefix: "users"
        kind: "object"
        key: "uint64"
        record: "User"
        fields:
          - {id: 1, name: "age", type: "uint", bits: 7}
          - {id: 2, name: "bio", type: "string", max: 500}
        samples:
          - {bytes: "00", values: ["0", "''"]}
          - {bytes: "fe7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["127", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "206b71696164796e636e6d766a6570766376677a", values: ["16", "'kqiadyncnmvjepvcvgz'"]}
  - name: "Visitors"
    versions:
      - version: 1
        fingerprint: "f70d1f4d"
        prefix: "visitors"
        kind: "unique"
        key: "string"
        hash_bits: 64
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}

end: true
