# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "app"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "US"
          2: {name: "SU", removed: true}
          3: "NO"
          4: {name: "Myanmar", was: ["Burma"]}
          5: "CA"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "WA"
          2: "NY"
          3: "TX"
      - parent: 3
        codes:
          1: "Oslo"
      - parent: 5
        codes:
          1: "BC"

records:
  - id: "Account"
    name: "Account"
    last_id: 4
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "sessions", was: ["logins"]}
      - {id: 4, name: "stars"}
  - id: "Place"
    name: "Place"
    last_id: 3
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
      - {id: 3, name: "visits"}
  - id: "Thing"
    name: "Thing"
    last_id: 17
    fields:
      - {id: 1, name: "flag"}
      - {id: 2, name: "count"}
      - {id: 3, name: "delta"}
      - {id: 4, name: "ratio"}
      - {id: 5, name: "mass"}
      - {id: 6, name: "lat"}
      - {id: 7, name: "price"}
      - {id: 8, name: "seen"}
      - {id: 9, name: "id"}
      - {id: 10, name: "country"}
      - {id: 11, name: "state"}
      - {id: 12, name: "code"}
      - {id: 13, name: "hash"}
      - {id: 14, name: "marks"}
      - {id: 15, name: "rating"}
      - {id: 16, name: "data"}
      - {id: 17, name: "name"}
  - id: "User"
    name: "User"
    last_id: 3
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "country"}
      - {id: 3, name: "bio"}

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
      - version: 2
        fingerprint: "fddb91d4"
        prefix: "accounts"
        kind: "map"
        key: "uint32"
        record: "Account"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 4}
          - {id: 2, name: "sessions", was: ["logins"], type: "uint", offset: 4, bits: 16}
          - {id: 4, name: "stars", type: "uint", offset: 20, bits: 3}
        samples:
          - {bytes: "100000", values: ["1", "0", "0"]}
          - {bytes: "fffffe", values: ["15", "65535", "7"]}
          - {bytes: "6ec6c0", values: ["6", "60524", "0"]}
  - name: "Active"
    versions:
      - version: 1
        fingerprint: "52897e9c"
        prefix: "active"
        kind: "bitmap"
        key: "uint32"
        partition:
          - {name: "zone", type: "int8"}
          - {name: "hour", type: "hour"}
  - name: "Devices"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "devices"
        kind: "set"
        key: "uuid"
  - name: "Drafts"
    versions:
      - version: 1
        fingerprint: "d4d55a26"
        prefix: "drafts"
        kind: "blob"
        key: "uint32"
  - name: "Files"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "files"
        kind: "blob"
        key: "string"
  - name: "Hits"
    versions:
      - version: 1
        fingerprint: "93616529"
        prefix: "hits"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 16}
        samples:
          - {bytes: "0000", values: ["0"]}
          - {bytes: "ffff", values: ["65535"]}
          - {bytes: "f510", values: ["62736"]}
  - name: "Jobs"
    versions:
      - version: 1
        fingerprint: "d186a4f4"
        prefix: "jobs"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "string", max: 20}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Numbers"
    versions:
      - version: 1
        fingerprint: "303ea6fe"
        prefix: "numbers"
        kind: "set"
        key: "int64"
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
      - version: 2
        fingerprint: "255b44d0"
        prefix: "places"
        kind: "array"
        key: "uint32"
        record: "Place"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 4}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 4, bits: 3}
          - {id: 3, name: "visits", type: "uint", offset: 7, bits: 8}
        samples:
          - {bytes: "1200", values: ["1", "1", "0"]}
          - {bytes: "fffe", values: ["15", "7", "255"]}
          - {bytes: "6d10", values: ["6", "6", "136"]}
  - name: "Reach"
    versions:
      - version: 1
        fingerprint: "4d05c312"
        prefix: "reach"
        kind: "hll"
        key: "uuid"
        partition:
          - {name: "month", type: "month"}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "70899f23"
        prefix: "scores"
        kind: "ranking"
        key: "int32"
  - name: "Seen"
    versions:
      - version: 1
        fingerprint: "efae998b"
        prefix: "seen"
        kind: "bloom"
        key: "uint64"
        capacity: 300
        error_rate: 0.01
  - name: "Sessions"
    versions:
      - version: 1
        fingerprint: "b62a208f"
        prefix: "sessions"
        kind: "map"
        key: "uuid"
        expires: true
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "Tags"
    versions:
      - version: 1
        fingerprint: "a5ad430b"
        prefix: "tags"
        kind: "set"
        key: "string"
  - name: "Things"
    versions:
      - version: 1
        fingerprint: "5359abee"
        prefix: "things"
        kind: "map"
        key: "int64"
        record: "Thing"
        fields:
          - {id: 1, name: "flag", type: "bool", bits: 1}
          - {id: 2, name: "count", type: "uint", offset: 1, bits: 25}
          - {id: 3, name: "delta", type: "int", offset: 26, bits: 7}
          - {id: 4, name: "ratio", type: "float", offset: 33, bits: 32}
          - {id: 5, name: "mass", type: "float", offset: 65, bits: 64}
          - {id: 6, name: "lat", type: "decimal", offset: 129, bits: 25, min: -9000000, max: 9000000, places: 5}
          - {id: 7, name: "price", type: "decimal", offset: 154, bits: 16, min: 100, max: 50000, places: 2}
          - {id: 8, name: "seen", type: "time", offset: 170, bits: 33, max: 7258118400, unit: "s"}
          - {id: 9, name: "id", type: "uuid", offset: 203, bits: 128}
          - {id: 10, name: "country", type: "enum", enum: "Country", offset: 331, bits: 4}
          - {id: 11, name: "state", type: "enum", enum: "State", parent: 10, offset: 335, bits: 3}
          - {id: 12, name: "code", type: "string", offset: 338, bits: 24}
          - {id: 13, name: "hash", type: "bytes", offset: 362, bits: 16}
          - {id: 14, name: "marks", type: "uint", offset: 378, bits: 3, count: 3}
          - {id: 15, name: "rating", type: "int", offset: 387, bits: 4, optional: true}
          - {id: 16, name: "data", type: "bytes", max: 20}
          - {id: 17, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "00000020623d10006047a2000000000022551040004000000020000000000000000000000000000000024000000000000000", values: ["false", "0", "-64", "-1000.5", "-1000.5", "-90", "1", "1970-01-01T00:00:00Z", "0x00000000000000000000000000000000", "1", "1", "''", "0x0000", "0 0 0", "absent", "0x", "''"]}
          - {bytes: "ffffffdfa3ff05e0207fe0bc0000000022551030bb7613c3203fffffffffffffffffffffffffffffffffde9e9ebffffff714ffffffffffffffffffffffffffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["true", "33554431", "63", "130071.5", "130071.5", "90", "500", "2200-01-01T00:00:00Z", "0xffffffffffffffffffffffffffffffff", "15", "7", "'zzz'", "0xffff", "7 7 7", "7", "0xffffffffffffffffffffffffffffffffffffffff", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "5f7b1b2423c62538207bc6e2000000003eb88c2272b5bd5615b3361de95773abcf7ce4472dd32ee5a8ca9c18daecc3b1d000736d7a6977696a776262", values: ["false", "25029740", "-56", "71828.875", "96476.25", "-15.58097", "353.73", "2198-07-25T13:18:36Z", "0x99b0ef4abb9d5e7be722396e99772d46", "5", "2", "'pck'", "0xb30e", "6 1 6", "0", "0x", "'smziwijwbb'"]}
  - name: "Users"
    versions:
      - version: 1
        fingerprint: "38829baa"
        prefix: "users"
        kind: "object"
        key: "uuid"
        record: "User"
        fields:
          - {id: 1, name: "age", type: "uint", bits: 7}
          - {id: 2, name: "country", type: "enum", enum: "Country", offset: 7, bits: 4}
          - {id: 3, name: "bio", type: "string", max: 200}
        samples:
          - {bytes: "0020", values: ["0", "1", "''"]}
          - {bytes: "ffe07a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["127", "15", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "210071696164796e", values: ["16", "8", "'qiadyn'"]}
  - name: "Visitors"
    versions:
      - version: 1
        fingerprint: "4e63f2e4"
        prefix: "visitors"
        kind: "unique"
        key: "string"
        hash_bits: 44
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "Words"
    versions:
      - version: 1
        fingerprint: "d9712a20"
        prefix: "words"
        kind: "ranking"
        key: "string"

end: true
