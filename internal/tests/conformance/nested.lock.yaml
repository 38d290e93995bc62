# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "conformance"

records:
  - id: "Attachment"
    name: "Attachment"
    last_id: 2
    fields:
      - {id: 1, name: "name"}
      - {id: 2, name: "size"}
  - id: "Dossier"
    name: "Dossier"
    last_id: 9
    fields:
      - {id: 1, name: "home"}
      - {id: 2, name: "cover"}
      - {id: 3, name: "attachments"}
      - {id: 4, name: "grades"}
      - {id: 5, name: "contacts"}
      - {id: 6, name: "nickname"}
      - {id: 7, name: "views"}
      - {id: 8, name: "address"}
      - {id: 9, name: "extra"}
  - id: "Waypoint"
    name: "Waypoint"
    last_id: 3
    fields:
      - {id: 1, name: "north"}
      - {id: 2, name: "east"}
      - {id: 3, name: "floor"}

collections:
  - name: "Circles"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "a805283f"
        prefix: "circles"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "set", max: 8}
          -   {depth: 1, id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "01feffffffffffffffff01", values: ["[9223372036854775807]"]}
          - {bytes: "02d8b1eff7a0ebe1ce3b9ba8c6cd82cbe0802b", values: ["[2147869220224756844, 5246770554000605320]"]}
  - name: "Dossiers"
    versions:
      - version: 1
        fingerprint: "3b8a8b23"
        prefix: "dossiers"
        kind: "object"
        key: "int64"
        record: "Dossier"
        fields:
          - {id: 1, name: "home", type: "record", record: "Waypoint", bits: 41}
          -   {depth: 1, id: 1, name: "north", type: "int", bits: 17}
          -   {depth: 1, id: 2, name: "east", type: "int", offset: 17, bits: 18}
          -   {depth: 1, id: 3, name: "floor", type: "uint", offset: 35, bits: 5, optional: true}
          - {id: 2, name: "cover", type: "record", record: "Attachment", offset: 41, optional: true}
          -   {depth: 1, id: 1, name: "name", type: "string", max: 100}
          -   {depth: 1, id: 2, name: "size", type: "varuint"}
          - {id: 3, name: "attachments", type: "list", max: 5}
          -   {depth: 1, id: 1, name: "value", type: "record", record: "Attachment"}
          -     {depth: 2, id: 1, name: "name", type: "string", max: 100}
          -     {depth: 2, id: 2, name: "size", type: "varuint"}
          - {id: 4, name: "grades", type: "list", max: 100}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 7}
          - {id: 5, name: "contacts", type: "set", max: 100}
          -   {depth: 1, id: 1, name: "value", type: "int", bits: 32}
          - {id: 6, name: "nickname", type: "string", offset: 42, optional: true, max: 63}
          - {id: 7, name: "views", type: "varuint"}
          - {id: 8, name: "address", type: "ip"}
          - {id: 9, name: "extra", type: "json", max: 200}
        samples:
          - {bytes: "800040000000000000000031", values: ["{-65536, -131072, absent}", "absent", "[]", "[]", "[]", "absent", "0", "0x", "'1'"]}
          - {bytes: "7fffbfffffe0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffff0102147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffff01147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffff0102fffc01feffffff0f147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffff0110ffffffffffffffffffffffffffffffff5b3131313131313131313131313131313131315d", values: ["{65535, 131071, 31}", "{'zzzzzzzzzzzzzzzzzzzz', 18446744073709551615}", "[{'zzzzzzzzzzzzzzzzzzzz', 18446744073709551615}, {'zzzzzzzzzzzzzzzzzzzz', 18446744073709551615}]", "[127, 127]", "[2147483647]", "'zzzzzzzzzzzzzzzzzzzz'", "18446744073709551615", "0xffffffffffffffffffffffffffffffff", "'[111111111111111111]'"]}
          - {bytes: "fa887d8d9460026961f9a4f39484f08dfd7f0100b0a9c2a399b4c0842f0294ec01c3badfd3080b766376677a687861797368e199f2e2bbc98ed8d20110eab30ef6a1ce38af1db8142194e074bf5b313131313131315d", values: ["{-2800, -5012, 8}", "{'ia', 9221744211007427193}", "[{'', 3389241988064777392}]", "[74, 59]", "[-1161555618]", "'vcvgzhxaysh'", "15181698440823082209", "0xeab30ef6a1ce38af1db8142194e074bf", "'[1111111]'"]}
  - name: "Queries"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "ca8ab3d8"
        prefix: "queries"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "list", max: 4}
          -   {depth: 1, id: 1, name: "value", type: "string", max: 70}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["['zzzzzzzzzzzzzzzzzzzz', 'zzzzzzzzzzzzzzzzzzzz']"]}
          - {bytes: "02136b71696164796e636e6d766a6570766376677a00", values: ["['kqiadyncnmvjepvcvgz', '']"]}
  - name: "Trails"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "cb9d4e3f"
        prefix: "trails"
        kind: "map"
        key: "composite"
        expires: true
        key_parts:
          - {name: "traveller", type: "string"}
          - {name: "number", type: "int16"}
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "value", type: "list", max: 20}
          -   {depth: 1, id: 1, name: "value", type: "record", record: "Waypoint", bits: 41}
          -     {depth: 2, id: 1, name: "north", type: "int", bits: 17}
          -     {depth: 2, id: 2, name: "east", type: "int", offset: 17, bits: 18}
          -     {depth: 2, id: 3, name: "floor", type: "uint", offset: 35, bits: 5, optional: true}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "027fffbfffffbfffdfffffc0", values: ["[{65535, 131071, 31}, {65535, 131071, 31}]"]}
          - {bytes: "02763630111d1e5425abce40", values: ["[{60524, 98440, 26}, {31056, -107844, 25}]"]}

end: true
