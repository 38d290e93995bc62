# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "partitions"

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
  - name: "Quotas"
    versions:
      - version: 1
        fingerprint: "090f23a6"
        prefix: "quotas"
        kind: "map"
        key: "string"
        partition:
          - {name: "tenant", type: "string"}
          - {name: "month", type: "month"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "Reach"
    versions:
      - version: 1
        fingerprint: "145a58e8"
        prefix: "reach"
        kind: "hll"
        key: "uuid"
        partition:
          - {name: "hour", type: "hour"}
  - name: "Seats"
    versions:
      - version: 1
        fingerprint: "75267633"
        prefix: "seats"
        kind: "array"
        key: "uint32"
        partition:
          - {name: "type", type: "int8"}
          - {name: "owner", type: "uint32"}
        fields:
          - {id: 1, name: "value", type: "bool", bits: 1}
        samples:
          - {bytes: "00", values: ["false"]}
          - {bytes: "80", values: ["true"]}
          - {bytes: "00", values: ["false"]}
  - name: "Visitors"
    versions:
      - version: 1
        fingerprint: "d8931459"
        prefix: "visitors"
        kind: "unique"
        key: "uuid"
        hash_bits: 64
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}

end: true
