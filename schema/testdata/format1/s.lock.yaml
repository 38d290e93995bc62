# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "geo"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: {name: "DE", removed: true}
          3: {name: "NOR", was: ["NO"]}
          4: "US"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "AB"
          2: "ON"
      - parent: 4
        codes:
          1: "NY"
          2: "WA"

records:
  - id: "Place"
    name: "Place"
    last_id: 11
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
      - {id: 3, name: "population", was: ["people"]}
      - {id: 4, name: "lat"}
      - {id: 5, name: "name"}
      - {id: 6, name: "seen"}
      - {id: 7, name: "moves"}
      - {id: 8, name: "height"}
      - {id: 9, name: "id"}
      - {id: 10, name: "code"}
      - {id: 11, name: "photo"}

collections:
  - name: "Flags"
    removed: true
    versions:
      - version: 1
        fingerprint: "3286483e"
        prefix: "flags"
        kind: "array"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "bool", bits: 1}
        samples:
          - {bytes: "00", values: ["false"]}
          - {bytes: "80", values: ["true"]}
          - {bytes: "00", values: ["false"]}
  - name: "Places"
    versions:
      - version: 1
        fingerprint: "9e501be5"
        prefix: "places"
        kind: "map"
        key: "string"
        record: "Place"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 8, bits: 6}
          - {id: 3, name: "people", type: "uint", offset: 14, bits: 24}
          - {id: 4, name: "lat", type: "decimal", offset: 38, bits: 25, min: -9000000, max: 9000000, places: 5}
          - {id: 5, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "010400000112a882", values: ["1", "1", "0", "-90", "''"]}
          - {bytes: "fffffffffd12a8807a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "63", "16777215", "90", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "3350be02203f92bc6164796e636e6d766a6570766376677a687861", values: ["51", "20", "3113096", "20.83166", "'adyncnmvjepvcvgzhxa'"]}
      - version: 2
        fingerprint: "196583e3"
        prefix: "places"
        kind: "map"
        key: "string"
        record: "Place"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 8, bits: 6}
          - {id: 3, name: "population", was: ["people"], type: "uint", offset: 14, bits: 25}
          - {id: 4, name: "lat", type: "decimal", offset: 39, bits: 25, min: -9000000, max: 9000000, places: 5}
          - {id: 6, name: "seen", type: "time", offset: 64, bits: 33, optional: true, max: 7258118400, unit: "s"}
          - {id: 7, name: "moves", type: "int", offset: 98, bits: 5, count: 3}
          - {id: 8, name: "height", type: "float", offset: 113, bits: 32}
          - {id: 9, name: "id", type: "uuid", offset: 145, bits: 128}
          - {id: 10, name: "code", type: "string", offset: 273, bits: 24}
          - {id: 5, name: "name", type: "string", max: 200}
          - {id: 11, name: "photo", type: "bytes", max: 4}
        samples:
          - {bytes: "0104000000895441000000002108623d1000000000000000000000000000000000000000000000", values: ["1", "1", "0", "-90", "absent", "-16 -16 -16", "-1000.5", "0x00000000000000000000000000000000", "''", "''", "0x"]}
          - {bytes: "fffffffffe895440ec2786405ef7a3ff05e07fffffffffffffffffffffffffffffffbd3d3d00147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffff", values: ["255", "63", "33554431", "90", "2200-01-01T00:00:00Z", "15 15 15", "130071.5", "0xffffffffffffffffffffffffffffffff", "'zzz'", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffff"]}
          - {bytes: "33525f01101fc95ebee945bd589f23fbf1685877a55dceaf3df3911cb74cbb96a363000000001270636b6675697675696e72736d7a6977696a8d17a0", values: ["51", "20", "19890312", "20.83166", "2103-10-15T14:08:52Z", "12 9 -2", "126917.625", "0xb0ef4abb9d5e7be722396e99772d46c6", "''", "'pckfuivuinrsmziwij'", "0x8d17a0"]}

end: true
