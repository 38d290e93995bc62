# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "geo"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: "DE"
          3: "NO"
          4: "US"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "AB"
          2: "BC"
          3: "ON"
      - parent: 4
        codes:
          1: "CA"
          2: "NY"
          3: "TX"

records:
  - id: "City"
    name: "City"
    last_id: 4
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "population"}
      - {id: 3, name: "lat"}
      - {id: 4, name: "name"}
  - id: "Location"
    name: "Location"
    last_id: 2
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}

collections:
  - name: "Cities"
    versions:
      - version: 1
        fingerprint: "232afef5"
        prefix: "cities"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "population", type: "uint", offset: 8, bits: 25}
          - {id: 3, name: "lat", type: "decimal", offset: 33, bits: 25, min: -9000000, max: 9000000, places: 5}
          - {id: 4, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100000022551040", values: ["1", "0", "-90", "''"]}
          - {bytes: "ffffffffa25510007a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "33554431", "90", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33bef6362c4ef4c06961", values: ["51", "25029740", "-63.84814", "'ia'"]}
  - name: "Locations"
    versions:
      - version: 1
        fingerprint: "50152b12"
        prefix: "locations"
        kind: "array"
        key: "uint64"
        record: "Location"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 8, bits: 8}
        samples:
          - {bytes: "0101", values: ["1", "1"]}
          - {bytes: "ffff", values: ["255", "255"]}
          - {bytes: "33bc", values: ["51", "188"]}

end: true
