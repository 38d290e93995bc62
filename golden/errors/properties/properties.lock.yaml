# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "properties"

records:
  - id: "User"
    name: "User"
    last_id: 1
    fields:
      - {id: 1, name: "age"}

collections:
  - name: "Sessions"
    versions:
      - version: 1
        fingerprint: "46ccac36"
        prefix: "sessions"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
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
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "fe", values: ["127"]}
          - {bytes: "20", values: ["16"]}

end: true
