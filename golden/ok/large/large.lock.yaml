# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "large"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: "US"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "BC"
          2: "ON"
      - parent: 2
        codes:
          1: "NY"
          2: "WA"

records:
  - id: "Job"
    name: "Job"
    last_id: 2
    fields:
      - {id: 1, name: "user"}
      - {id: 2, name: "command"}
  - id: "User"
    name: "User"
    last_id: 5
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "country"}
      - {id: 3, name: "state"}
      - {id: 4, name: "nickname"}
      - {id: 5, name: "rating"}

collections:
  - name: "Codes"
    versions:
      - version: 1
        fingerprint: "9634fd81"
        prefix: "codes"
        kind: "map"
        key: "string"
        expires: true
        partition:
          - {name: "site", type: "string"}
        fields:
          - {id: 1, name: "value", type: "bool", bits: 1}
        samples:
          - {bytes: "00", values: ["false"]}
          - {bytes: "80", values: ["true"]}
          - {bytes: "00", values: ["false"]}
  - name: "Guests"
    versions:
      - version: 1
        fingerprint: "e5372105"
        prefix: "guests"
        kind: "object"
        key: "string"
        record: "Job"
        partition:
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "user", type: "uint", bits: 64}
          - {id: 2, name: "command", type: "string", max: 100}
        samples:
          - {bytes: "0000000000000000", values: ["0", "''"]}
          - {bytes: "ffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "c4f5a58656eef5106b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'"]}
  - name: "Jobs"
    versions:
      - version: 1
        fingerprint: "0717f90a"
        prefix: "jobs"
        kind: "list"
        record: "Job"
        fields:
          - {id: 1, name: "user", type: "uint", bits: 64}
          - {id: 2, name: "command", type: "string", max: 100}
        samples:
          - {bytes: "0000000000000000", values: ["0", "''"]}
          - {bytes: "ffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "c4f5a58656eef5106b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'"]}
  - name: "Marks"
    versions:
      - version: 1
        fingerprint: "eea9587f"
        prefix: "marks"
        kind: "blob"
        key: "int8"
        partition:
          - {name: "hour", type: "hour"}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "3794a563"
        prefix: "scores"
        kind: "ranking"
        key: "uint64"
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
  - name: "Signals"
    versions:
      - version: 1
        fingerprint: "9a304e68"
        prefix: "signals"
        kind: "list"
        partition:
          - {name: "user", type: "uint64"}
        fields:
          - {id: 1, name: "value", type: "bool", bits: 1}
        samples:
          - {bytes: "00", values: ["false"]}
          - {bytes: "80", values: ["true"]}
          - {bytes: "00", values: ["false"]}
  - name: "Uploads"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "uploads"
        kind: "blob"
        key: "string"
  - name: "Users"
    versions:
      - version: 1
        fingerprint: "00311946"
        prefix: "users"
        kind: "object"
        key: "uint64"
        record: "User"
        fields:
          - {id: 1, name: "age", type: "uint", bits: 7}
          - {id: 2, name: "country", type: "enum", enum: "Country", offset: 7, bits: 8}
          - {id: 3, name: "state", type: "enum", enum: "State", parent: 2, offset: 15, bits: 8}
          - {id: 5, name: "rating", type: "int", offset: 23, bits: 4, optional: true}
          - {id: 4, name: "nickname", type: "string", max: 200}
        samples:
          - {bytes: "00020200", values: ["0", "1", "1", "absent", "''"]}
          - {bytes: "ffffff707a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["127", "255", "255", "7", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "21789f206164796e636e6d766a6570766376677a687861", values: ["16", "188", "79", "2", "'adyncnmvjepvcvgzhxa'"]}
  - name: "Winners"
    versions:
      - version: 1
        fingerprint: "3d964bb8"
        prefix: "winners"
        kind: "ranking"
        key: "string"
        partition:
          - {name: "month", type: "month"}

end: true
