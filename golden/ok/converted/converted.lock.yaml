# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "converted"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: "US"
  - id: "Grade"
    name: "Grade"
    removed: true
    tables:
      - codes:
          1: "gold"
          2: "silver"
          3: "A+"
          4: "A-"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "BC"
      - parent: 2
        codes:
          1: "NY"
          2: "WA"
          3: "OR"
          4: "TX"

records:
  - id: "Member"
    name: "Member"
    last_id: 5
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
      - {id: 3, name: "grade"}
      - {id: 4, name: "weight"}
      - {id: 5, name: "note"}

collections:
  - name: "Members"
    versions:
      - version: 1
        fingerprint: "69e29215"
        prefix: "members"
        kind: "map"
        key: "uint32"
        record: "Member"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          - {id: 3, name: "grade", type: "enum", enum: "Grade", offset: 4, bits: 3}
          - {id: 4, name: "weight", type: "uint", offset: 7, bits: 8}
          - {id: 5, name: "note", type: "string", max: 20}
        samples:
          - {bytes: "5200", values: ["1", "1", "1", "0", "''"]}
          - {bytes: "fffe7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["3", "3", "7", "255", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "ef346164796e636e6d766a6570766376677a687861", values: ["3", "2", "7", "154", "'adyncnmvjepvcvgzhxa'"]}
      - version: 2
        fingerprint: "8f735f25"
        prefix: "members"
        kind: "map"
        key: "uint32"
        record: "Member"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          - {id: 3, name: "grade", type: "enum", enum: "Grade", offset: 4, bits: 3}
          - {id: 4, name: "weight", type: "uint", offset: 7, bits: 10}
          - {id: 5, name: "note", type: "string", max: 20}
        samples:
          - {bytes: "520000", values: ["1", "1", "1", "0", "''"]}
          - {bytes: "ffff807a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["3", "3", "7", "1023", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "eecd006164796e636e6d766a6570766376677a687861", values: ["3", "2", "7", "410", "'adyncnmvjepvcvgzhxa'"]}
      - version: 3
        fingerprint: "e0c69d52"
        prefix: "members"
        kind: "map"
        key: "uint32"
        record: "Member"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 9}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 9, bits: 9}
          - {id: 3, name: "grade", type: "uint", offset: 18, bits: 4}
          - {id: 4, name: "weight", type: "uint", offset: 22, bits: 10}
          - {id: 5, name: "note", type: "string", max: 20}
        samples:
          - {bytes: "00804000", values: ["1", "1", "0", "0", "''"]}
          - {bytes: "ffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["511", "511", "15", "1023", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "1683619a6164796e636e6d766a6570766376677a687861", values: ["45", "13", "8", "410", "'adyncnmvjepvcvgzhxa'"]}
      - version: 4
        fingerprint: "9b7205df"
        prefix: "members"
        kind: "map"
        key: "uint32"
        record: "Member"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 9}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 9, bits: 9}
          - {id: 3, name: "grade", type: "uint", offset: 18, bits: 4}
          - {id: 4, name: "weight", type: "decimal", offset: 22, bits: 13, max: 5000, places: 1}
          - {id: 5, name: "note", type: "string", max: 20}
        samples:
          - {bytes: "0080400000", values: ["1", "1", "0", "0", "''"]}
          - {bytes: "fffffe71007a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["511", "511", "15", "500", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "16836096406164796e636e6d766a6570766376677a687861", values: ["45", "13", "8", "120.2", "'adyncnmvjepvcvgzhxa'"]}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "2305f9c5"
        prefix: "scores"
        kind: "array"
        key: "uint16"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 16}
        samples:
          - {bytes: "0000", values: ["0"]}
          - {bytes: "ffff", values: ["65535"]}
          - {bytes: "f510", values: ["62736"]}
      - version: 2
        fingerprint: "09797365"
        prefix: "scores"
        kind: "array"
        key: "uint16"
        fields:
          - {id: 1, name: "value", type: "float", bits: 32}
        samples:
          - {bytes: "c47a2000", values: ["-1000.5"]}
          - {bytes: "47fe0bc0", values: ["130071.5"]}
          - {bytes: "47b65f70", values: ["93374.875"]}

end: true
