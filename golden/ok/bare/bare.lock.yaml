# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "bare"

enums:
  - id: "Plan"
    name: "Plan"
    tables:
      - codes:
          1: "free"
          2: "paid"

collections:
  - name: "Balances"
    versions:
      - version: 1
        fingerprint: "7f76350d"
        prefix: "balances"
        kind: "array"
        key: "uint8"
        fields:
          - {id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "8000000000000000", values: ["-9223372036854775808"]}
          - {bytes: "7fffffffffffffff", values: ["9223372036854775807"]}
          - {bytes: "44f5a58656eef510", values: ["4969059760275911952"]}
  - name: "Levels"
    versions:
      - version: 1
        fingerprint: "6bc57100"
        prefix: "levels"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "int", bits: 7, optional: true}
        samples:
          - {bytes: "00", values: ["absent"]}
          - {bytes: "bf", values: ["63"]}
          - {bytes: "d0", values: ["-48"]}
  - name: "Names"
    versions:
      - version: 1
        fingerprint: "c7d88ed0"
        prefix: "names"
        kind: "map"
        key: "int64"
        fields:
          - {id: 1, name: "value", type: "string", max: 80}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Plans"
    versions:
      - version: 1
        fingerprint: "9ef1e9b2"
        prefix: "plans"
        kind: "array"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "enum", enum: "Plan", bits: 2}
        samples:
          - {bytes: "40", values: ["1"]}
          - {bytes: "c0", values: ["3"]}
          - {bytes: "c0", values: ["3"]}
  - name: "Switch"
    versions:
      - version: 1
        fingerprint: "c5a744de"
        prefix: "switch"
        kind: "array"
        key: "int8"
        fields:
          - {id: 1, name: "value", type: "bool", bits: 1}
        samples:
          - {bytes: "00", values: ["false"]}
          - {bytes: "80", values: ["true"]}
          - {bytes: "00", values: ["false"]}
  - name: "Views"
    versions:
      - version: 1
        fingerprint: "6a69ca93"
        prefix: "views"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}

end: true
