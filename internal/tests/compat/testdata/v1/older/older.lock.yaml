# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "older"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "US"
          2: "SU"
          3: "NO"
          4: "Burma"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "WA"
          2: "NY"
      - parent: 3
        codes:
          1: "Oslo"

records:
  - id: "Account"
    name: "Account"
    last_id: 3
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "logins"}
      - {id: 3, name: "trial"}
  - id: "Place"
    name: "Place"
    last_id: 3
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
      - {id: 3, name: "visits"}

collections:
  - name: "Accounts"
    versions:
      - version: 1
        fingerprint: "2f11029c"
        prefix: "accounts"
        kind: "map"
        key: "uint32"
        record: "Account"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 4}
          - {id: 2, name: "logins", type: "uint", offset: 4, bits: 12}
          - {id: 3, name: "trial", type: "bool", offset: 16, bits: 1}
        samples:
          - {bytes: "100000", values: ["1", "0", "false"]}
          - {bytes: "ffff80", values: ["15", "4095", "true"]}
          - {bytes: "6c6c00", values: ["6", "3180", "false"]}
  - name: "Places"
    versions:
      - version: 1
        fingerprint: "b44c99e6"
        prefix: "places"
        kind: "array"
        key: "uint32"
        record: "Place"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 4}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 4, bits: 3}
          - {id: 3, name: "visits", type: "uint", offset: 7, bits: 12}
        samples:
          - {bytes: "120000", values: ["1", "1", "0"]}
          - {bytes: "ffffe0", values: ["15", "7", "4095"]}
          - {bytes: "6c1100", values: ["6", "6", "136"]}

end: true
