# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "names"

enums:
  - id: "Label"
    name: "Label"
    tables:
      - codes:
          1: "NO"
          2: "ON"
          3: "NULL"
          4: "007"
          5: "7"
          6: "Curaçao"
          7: "A+"
  - id: "Quiet"
    name: "Quiet"
    tables:
      - codes:
          1: "say \"hi\""
          2: "a,b"
          3: "back\\slash"
          4: "100%d"

records:
  - id: "Awkward"
    name: "Awkward"
    last_id: 5
    fields:
      - {id: 1, name: "type"}
      - {id: 2, name: "ctx"}
      - {id: 3, name: "err"}
      - {id: 4, name: "key"}
      - {id: 5, name: "value"}

collections:
  - name: "Store"
    versions:
      - version: 1
        fingerprint: "77bcf5e1"
        prefix: "a:{b}*"
        kind: "array"
        key: "uint16"
        record: "Awkward"
        fields:
          - {id: 1, name: "type", type: "enum", enum: "Label", bits: 4}
          - {id: 2, name: "ctx", type: "uint", offset: 4, bits: 8}
          - {id: 3, name: "err", type: "bool", offset: 12, bits: 1}
          - {id: 4, name: "key", type: "enum", enum: "Quiet", offset: 13, bits: 4}
          - {id: 5, name: "value", type: "int", offset: 17, bits: 4}
        samples:
          - {bytes: "1000c0", values: ["1", "0", "false", "1", "-8"]}
          - {bytes: "ffffb8", values: ["15", "255", "true", "15", "7"]}
          - {bytes: "66c7c0", values: ["6", "108", "false", "15", "-8"]}

end: true
