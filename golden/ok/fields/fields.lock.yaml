# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "fields"

enums:
  - id: "Size"
    name: "Size"
    tables:
      - codes:
          1: "S"
          2: "M"
          3: "L"

records:
  - id: "Fixed"
    name: "Fixed"
    last_id: 17
    fields:
      - {id: 1, name: "flag"}
      - {id: 2, name: "small"}
      - {id: 3, name: "whole"}
      - {id: 4, name: "signed"}
      - {id: 5, name: "least"}
      - {id: 6, name: "single"}
      - {id: 7, name: "double"}
      - {id: 8, name: "price"}
      - {id: 9, name: "debt"}
      - {id: 10, name: "seen"}
      - {id: 11, name: "id"}
      - {id: 12, name: "size"}
      - {id: 13, name: "code"}
      - {id: 14, name: "digest"}
      - {id: 15, name: "scores"}
      - {id: 16, name: "rating"}
      - {id: 17, name: "sizes"}
  - id: "Unstored"
    name: "Unstored"
    last_id: 1
    fields:
      - {id: 1, name: "size"}
  - id: "Variable"
    name: "Variable"
    last_id: 3
    fields:
      - {id: 1, name: "title"}
      - {id: 2, name: "born"}
      - {id: 3, name: "photo"}

collections:
  - name: "Documents"
    versions:
      - version: 1
        fingerprint: "84fef32a"
        prefix: "documents"
        kind: "map"
        key: "uuid"
        record: "Variable"
        fields:
          - {id: 2, name: "born", type: "time", bits: 17, optional: true, max: 84006, unit: "d"}
          - {id: 1, name: "title", type: "string", max: 300}
          - {id: 3, name: "photo", type: "bytes", max: 100}
        samples:
          - {bytes: "00000000", values: ["absent", "''", "0x"]}
          - {bytes: "d209c0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["2200-01-01T00:00:00Z", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "befb80136b71696164796e636e6d766a6570766376677a", values: ["2146-07-30T00:00:00Z", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Rows"
    versions:
      - version: 1
        fingerprint: "ef8e49cc"
        prefix: "rows"
        kind: "array"
        key: "int32"
        record: "Fixed"
        fields:
          - {id: 1, name: "flag", type: "bool", bits: 1}
          - {id: 2, name: "small", type: "uint", offset: 1, bits: 3}
          - {id: 3, name: "whole", type: "uint", offset: 4, bits: 64}
          - {id: 4, name: "signed", type: "int", offset: 68, bits: 13}
          - {id: 5, name: "least", type: "int", offset: 81, bits: 64}
          - {id: 6, name: "single", type: "float", offset: 145, bits: 32}
          - {id: 7, name: "double", type: "float", offset: 177, bits: 64}
          - {id: 8, name: "price", type: "decimal", offset: 241, bits: 17, min: 1, max: 99999, places: 2}
          - {id: 9, name: "debt", type: "decimal", offset: 258, bits: 9, min: -500, max: -1}
          - {id: 10, name: "seen", type: "time", offset: 267, bits: 33, max: 7258118400, unit: "s"}
          - {id: 11, name: "id", type: "uuid", offset: 300, bits: 128}
          - {id: 12, name: "size", type: "enum", enum: "Size", offset: 428, bits: 3}
          - {id: 13, name: "code", type: "string", offset: 431, bits: 24}
          - {id: 14, name: "digest", type: "bytes", offset: 455, bits: 32}
          - {id: 15, name: "scores", type: "int", offset: 487, bits: 5, count: 3}
          - {id: 16, name: "rating", type: "uint", offset: 502, bits: 4, optional: true}
          - {id: 17, name: "sizes", type: "enum", enum: "Size", offset: 507, bits: 3, count: 2, optional: true}
        samples:
          - {bytes: "000000000000000008004000000000000000623d10006047a200000000000000402000000010000000000000000000000000000000020000000000000108400000", values: ["false", "0", "0", "-4096", "-9223372036854775808", "-1000.5", "-1000.5", "0.01", "-500", "1970-01-01T00:00:00Z", "0x00000000000000000000000000000000", "1", "''", "0x00000000", "-16 -16 -16", "absent", "absent"]}
          - {bytes: "fffffffffffffffff7ffbfffffffffffffffa3ff05e0207fe0bc0000000061a7fe9b09e1901ffffffffffffffffffffffffffffffffef4f4f5fffffffef7bfffc0", values: ["true", "7", "18446744073709551615", "4095", "9223372036854775807", "130071.5", "130071.5", "999.99", "-1", "2200-01-01T00:00:00Z", "0xffffffffffffffffffffffffffffffff", "7", "'zzz'", "0xffffffff", "15 15 15", "15", "7 7"]}
          - {bytes: "4c8d04605312f80888cd5dfcc3cc6574bca823d67888207152760000000048b0f752f0dc107ef4abb9d5e7be722396e99772d46c670ac60001d5661ded1f23f880", values: ["false", "4", "14470142590855381128", "-3686", "-4901737629106996912", "88546.125", "38183.375", "744.35", "-59", "2131-02-13T04:43:50Z", "0xef4abb9d5e7be722396e99772d46c670", "5", "'c'", "0xeab30ef6", "-15 -2 8", "15", "4 2"]}

end: true
