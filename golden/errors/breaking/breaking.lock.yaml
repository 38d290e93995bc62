# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "breaking"

enums:
  - id: "Tier"
    name: "Tier"
    tables:
      - codes:
          1: "bronze"
          2: "silver"
          3: "gold"

records:
  - id: "Account"
    name: "Account"
    last_id: 2
    fields:
      - {id: 1, name: "tier"}
      - {id: 2, name: "visits"}

collections:
  - name: "Accounts"
    versions:
      - version: 1
        fingerprint: "74c34592"
        prefix: "accounts"
        kind: "map"
        key: "uint64"
        record: "Account"
        fields:
          - {id: 1, name: "tier", type: "enum", enum: "Tier", bits: 4}
          - {id: 2, name: "visits", type: "uint", offset: 4, bits: 12}
        samples:
          - {bytes: "1000", values: ["1", "0"]}
          - {bytes: "ffff", values: ["15", "4095"]}
          - {bytes: "6c6c", values: ["6", "3180"]}

end: true
