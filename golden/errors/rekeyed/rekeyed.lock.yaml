# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "evolved"

enums:
  - id: "Tier"
    name: "Tier"
    tables:
      - codes:
          1: {name: "copper", was: ["bronze"]}
          2: {name: "silver", removed: true}
          3: "gold"
          4: "platinum"

records:
  - id: "Account"
    name: "Account"
    last_id: 3
    fields:
      - {id: 1, name: "tier"}
      - {id: 2, name: "logins", was: ["visits"]}
      - {id: 3, name: "active"}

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
      - version: 2
        fingerprint: "924ab5b3"
        prefix: "accounts"
        kind: "map"
        key: "uint64"
        record: "Account"
        fields:
          - {id: 1, name: "tier", type: "enum", enum: "Tier", bits: 4}
          - {id: 2, name: "logins", was: ["visits"], type: "uint", offset: 4, bits: 20}
          - {id: 3, name: "active", type: "bool", offset: 24, bits: 1}
        samples:
          - {bytes: "10000000", values: ["1", "0", "false"]}
          - {bytes: "ffffff80", values: ["15", "1048575", "true"]}
          - {bytes: "6dec6c00", values: ["6", "912492", "false"]}

end: true
