# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "documents"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: "US"
  - id: "Operator"
    name: "Operator"
    tables:
      - codes:
          1: ">="
          2: "="
          3: "<<"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 2
        codes:
          1: "NY"
          2: "WA"

records:
  - id: "Dependency"
    name: "Dependency"
    last_id: 3
    fields:
      - {id: 1, name: "name"}
      - {id: 2, name: "op"}
      - {id: 3, name: "version"}
  - id: "Package"
    name: "Package"
    last_id: 7
    fields:
      - {id: 1, name: "summary"}
      - {id: 2, name: "homepage"}
      - {id: 3, name: "size"}
      - {id: 4, name: "md5"}
      - {id: 5, name: "depends"}
      - {id: 6, name: "tags"}
      - {id: 7, name: "extra"}
  - id: "Place"
    name: "Place"
    last_id: 3
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
      - {id: 3, name: "floor"}
  - id: "Profile"
    name: "Profile"
    last_id: 13
    fields:
      - {id: 1, name: "owner"}
      - {id: 2, name: "device"}
      - {id: 3, name: "balance"}
      - {id: 4, name: "address"}
      - {id: 5, name: "scores"}
      - {id: 6, name: "flags"}
      - {id: 7, name: "routes"}
      - {id: 8, name: "grid"}
      - {id: 9, name: "friends"}
      - {id: 10, name: "deltas"}
      - {id: 11, name: "countries"}
      - {id: 12, name: "largest"}
      - {id: 13, name: "photo"}
  - id: "Route"
    name: "Route"
    last_id: 6
    fields:
      - {id: 1, name: "open"}
      - {id: 2, name: "from"}
      - {id: 3, name: "to"}
      - {id: 4, name: "stops"}
      - {id: 5, name: "driver"}
      - {id: 6, name: "code"}
  - id: "Size"
    name: "Size"
    last_id: 2
    fields:
      - {id: 1, name: "download"}
      - {id: 2, name: "installed_kib"}

collections:
  - name: "Friends"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "90e25e4c"
        prefix: "friends"
        kind: "map"
        key: "uint64"
        partition:
          - {name: "site", type: "string"}
        fields:
          - {id: 1, name: "value", type: "set", max: 500}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 64}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "01ffffffffffffffffff01", values: ["[18446744073709551615]"]}
          - {bytes: "02ecd8f7bbd0f5b0e79d019ba8c6cd82cbe0802b", values: ["[11371241257079532652, 14470142590855381128]"]}
  - name: "Packages"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "a46f9b8f"
        prefix: "packages"
        kind: "map"
        key: "string"
        record: "Package"
        extensible: true
        fields:
          - {id: 4, name: "md5", type: "hex", bits: 129}
          - {id: 1, name: "summary", type: "string", max: 100}
          - {id: 2, name: "homepage", type: "string", offset: 129, optional: true, max: 50}
          - {id: 3, name: "size", type: "record", record: "Size"}
          -   {depth: 1, id: 1, name: "download", type: "varuint"}
          -   {depth: 1, id: 2, name: "installed_kib", type: "varuint", optional: true}
          - {id: 5, name: "depends", type: "list", max: 10}
          -   {depth: 1, id: 1, name: "value", type: "record", record: "Dependency"}
          -     {depth: 2, id: 2, name: "op", type: "enum", enum: "Operator", bits: 3}
          -     {depth: 2, id: 1, name: "name", type: "string", max: 10}
          -     {depth: 2, id: 3, name: "version", type: "string", max: 10}
          - {id: 6, name: "tags", type: "list", max: 10}
          -   {depth: 1, id: 1, name: "value", type: "string", max: 6}
          - {id: 7, name: "extra", type: "json", max: 40}
        samples:
          - {bytes: "8000000000000000000000000000000000000000000031", values: ["'00000000000000000000000000000000'", "''", "absent", "{0, absent}", "[]", "[]", "'1'"]}
          - {bytes: "ffffffffffffffffffffffffffffffffc0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a80ffffffffffffffffff01ffffffffffffffffff0102e00a7a7a7a7a7a7a7a7a7a7a0a7a7a7a7a7a7a7a7a7a7ae00a7a7a7a7a7a7a7a7a7a7a0a7a7a7a7a7a7a7a7a7a7a02067a7a7a7a7a7a067a7a7a7a7a7a5b3131313131313131313131313131313131315d", values: ["'ffffffffffffffffffffffffffffffff'", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'", "{18446744073709551615, 18446744073709551615}", "[{7, 'zzzzzzzzzz', 'zzzzzzzzzz'}, {7, 'zzzzzzzzzz', 'zzzzzzzzzz'}]", "['zzzzzz', 'zzzzzz']", "'[111111111111111111]'"]}
          - {bytes: "8836444d285e3cc74cd877a55dceaf3dc0000f76677a68786179736870636b66756980a1e9b5b3b289d4f301ce819994d89cc9c09d01012001730a7a6977696a77626275700200067a766266696e5b31315d", values: ["'106c889a50bc798e99b0ef4abb9d5e7b'", "''", "'vgzhxayshpckfui'", "{137166597355566241, 11349393104106307790}", "[{1, 's', 'ziwijwbbup'}]", "['', 'zvbfin']", "'[11]'"]}
  - name: "Profiles"
    versions:
      - version: 1
        fingerprint: "00311946"
        prefix: "profiles"
        kind: "object"
        key: "uint64"
        record: "Profile"
        fields:
          - {id: 2, name: "device", type: "uuid", bits: 128}
          - {id: 1, name: "owner", type: "string", max: 20}
          - {id: 3, name: "balance", type: "varint"}
          - {id: 4, name: "address", type: "ip"}
          - {id: 5, name: "scores", type: "list", max: 5}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 8}
          - {id: 6, name: "flags", type: "list", max: 20}
          -   {depth: 1, id: 1, name: "value", type: "bool", bits: 1}
          - {id: 7, name: "routes", type: "list", max: 2}
          -   {depth: 1, id: 1, name: "value", type: "record", record: "Route", bits: 134}
          -     {depth: 2, id: 1, name: "open", type: "bool", bits: 1}
          -     {depth: 2, id: 2, name: "from", type: "record", record: "Place", offset: 1, bits: 11}
          -       {depth: 3, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -       {depth: 3, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -       {depth: 3, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          -     {depth: 2, id: 3, name: "to", type: "record", record: "Place", offset: 12, bits: 11, optional: true}
          -       {depth: 3, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -       {depth: 3, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -       {depth: 3, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          -     {depth: 2, id: 4, name: "stops", type: "record", record: "Place", offset: 24, bits: 11, count: 2}
          -       {depth: 3, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -       {depth: 3, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -       {depth: 3, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          -     {depth: 2, id: 5, name: "driver", type: "uint", offset: 46, bits: 64}
          -     {depth: 2, id: 6, name: "code", type: "string", offset: 110, bits: 24}
          - {id: 8, name: "grid", type: "list", max: 3}
          -   {depth: 1, id: 1, name: "value", type: "list", max: 3}
          -     {depth: 2, id: 1, name: "value", type: "int", bits: 4, optional: true}
          - {id: 9, name: "friends", type: "set", max: 50}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 64}
          - {id: 10, name: "deltas", type: "set", offset: 128, optional: true, max: 300}
          -   {depth: 1, id: 1, name: "value", type: "int", bits: 8}
          - {id: 11, name: "countries", type: "set", max: 2}
          -   {depth: 1, id: 1, name: "value", type: "enum", enum: "Country", bits: 2}
          - {id: 12, name: "largest", type: "record", record: "Size", offset: 129, optional: true}
          -   {depth: 1, id: 1, name: "download", type: "varuint"}
          -   {depth: 1, id: 2, name: "installed_kib", type: "varuint", optional: true}
          - {id: 13, name: "photo", type: "bytes", offset: 130, optional: true, max: 200}
        samples:
          - {bytes: "000000000000000000000000000000000000ffffffffffffffffff0100000000000000", values: ["0x00000000000000000000000000000000", "''", "-9223372036854775808", "0x", "[]", "[]", "[]", "[]", "[]", "absent", "[]", "absent", "absent"]}
          - {bytes: "ffffffffffffffffffffffffffffffffe0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7afeffffffffffffffff0110ffffffffffffffffffffffffffffffff02ffff02c002fbffbff7fefffffffffffffffffde9e9ebeffeffdffbfffffffffffffffff7a7a7a00202bdc002bdc001ffffffffffffffffff0101fe01010380ffffffffffffffffff01ffffffffffffffffff01ffffffffffffffffffffffffffffffffffffffff", values: ["0xffffffffffffffffffffffffffffffff", "'zzzzzzzzzzzzzzzzzzzz'", "9223372036854775807", "0xffffffffffffffffffffffffffffffff", "[255, 255]", "[true, true]", "[{true, {3, 3, 63}, {3, 3, 63}, {3, 3, 63} {3, 3, 63}, 18446744073709551615, 'zzz'}, {true, {3, 3, 63}, {3, 3, 63}, {3, 3, 63} {3, 3, 63}, 18446744073709551615, 'zzz'}]", "[[7, 7], [7, 7]]", "[18446744073709551615]", "[127]", "[3]", "{18446744073709551615, 18446744073709551615}", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "106c889a50bc798e99b0ef4abb9d5e7be000c4b4cff28bd9deb204046e99772d02c67000000202dd800001ce819994d89cc9c09d01015e010380949ac5bef5a6ada3e701a1e8f7bed1c3baedd701e074bf6c8d17a0877651b991955de560", values: ["0x106c889a50bc798e99b0ef4abb9d5e7b", "''", "158397175702351138", "0x6e99772d", "[198, 112]", "[]", "[]", "[[-5, 6], []]", "[11349393104106307790]", "[47]", "[3]", "{16665206720432262420, 15554001673752802337}", "0xe074bf6c8d17a0877651b991955de560"]}
  - name: "Routes"
    versions:
      - version: 1
        fingerprint: "ee248aee"
        prefix: "routes"
        kind: "array"
        key: "uint32"
        record: "Route"
        fields:
          - {id: 1, name: "open", type: "bool", bits: 1}
          - {id: 2, name: "from", type: "record", record: "Place", offset: 1, bits: 11}
          -   {depth: 1, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -   {depth: 1, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -   {depth: 1, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          - {id: 3, name: "to", type: "record", record: "Place", offset: 12, bits: 11, optional: true}
          -   {depth: 1, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -   {depth: 1, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -   {depth: 1, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          - {id: 4, name: "stops", type: "record", record: "Place", offset: 24, bits: 11, count: 2}
          -   {depth: 1, id: 1, name: "country", type: "enum", enum: "Country", bits: 2}
          -   {depth: 1, id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 2, bits: 2}
          -   {depth: 1, id: 3, name: "floor", type: "int", offset: 4, bits: 7}
          - {id: 5, name: "driver", type: "uint", offset: 46, bits: 64}
          - {id: 6, name: "code", type: "string", offset: 110, bits: 24}
        samples:
          - {bytes: "2c0000580b000000000000000000000000", values: ["false", "{1, 1, -64}", "absent", "{1, 1, -64} {1, 1, -64}", "0", "''"]}
          - {bytes: "fbffbff7fefffffffffffffffffde9e9e8", values: ["true", "{3, 3, 63}", "{3, 3, 63}", "{3, 3, 63} {3, 3, 63}", "18446744073709551615", "'zzz'"]}
          - {bytes: "4dad399e1dec7c5cfa598ef87a75c1d800", values: ["false", "{2, 1, -38}", "{2, 2, 57}", "{2, 1, -16} {3, 2, -5}", "2240328155279531677", "'pv'"]}
  - name: "Searches"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "9de4c5d5"
        prefix: "searches"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "list", max: 3}
          -   {depth: 1, id: 1, name: "value", type: "string", max: 30}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["['zzzzzzzzzzzzzzzzzzzz', 'zzzzzzzzzzzzzzzzzzzz']"]}
          - {bytes: "02136b71696164796e636e6d766a6570766376677a00", values: ["['kqiadyncnmvjepvcvgz', '']"]}
  - name: "Viewed"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "a2710525"
        prefix: "viewed"
        kind: "map"
        key: "uint64"
        expires: true
        fields:
          - {id: 1, name: "value", type: "list", max: 50}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 25}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02ffffffffffffc0", values: ["[33554431, 33554431]"]}
          - {bytes: "02bef6364be02200", values: ["[25029740, 19890312]"]}

end: true
