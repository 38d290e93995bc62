# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "storage"

records:
  - id: "Upsert"
    name: "Upsert"
    last_id: 2
    fields:
      - {id: 1, name: "replace"}
      - {id: 2, name: "get_and_touch"}

collections:
  - name: "Balances"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "b1c3930f"
        prefix: "balances"
        kind: "map"
        key: "uint64"
        expires: true
        fields:
          - {id: 1, name: "value", type: "int", bits: 32}
        samples:
          - {bytes: "80000000", values: ["-2147483648"]}
          - {bytes: "7fffffff", values: ["2147483647"]}
          - {bytes: "d6eef510", values: ["-688982768"]}
  - name: "Kept"
    versions:
      - version: 1
        fingerprint: "db677648"
        prefix: "kept"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 8}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "ff", values: ["255"]}
          - {bytes: "10", values: ["16"]}
  - name: "Pages"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "abac1d34"
        prefix: "pages"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "bytes", max: 262144}
        samples:
          - {bytes: "", values: ["0x"]}
          - {bytes: "ffffffffffffffffffffffffffffffffffffffff", values: ["0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "6c88", values: ["0x6c88"]}
  - name: "Quotas"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "177547c7"
        prefix: "quotas"
        kind: "map"
        key: "uint64"
        expires: true
        partition:
          - {name: "limit", type: "string"}
          - {name: "shardimpl", type: "uint8"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 1}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "80", values: ["1"]}
          - {bytes: "00", values: ["0"]}
  - name: "Sessions"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "ae69db12"
        prefix: "sessions"
        kind: "map"
        key: "string"
        record: "Upsert"
        expires: true
        fields:
          - {id: 1, name: "replace", type: "bool", bits: 1}
          - {id: 2, name: "get_and_touch", type: "string", max: 300}
        samples:
          - {bytes: "00", values: ["false", "''"]}
          - {bytes: "807a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["true", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "006b71696164796e636e6d766a6570766376677a", values: ["false", "'kqiadyncnmvjepvcvgz'"]}
  - name: "Tags"
    versions:
      - version: 1
        fingerprint: "a5ad430b"
        prefix: "tags"
        kind: "set"
        key: "string"
  - name: "Tokens"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "tokens"
        kind: "set"
        key: "uuid"

end: true
