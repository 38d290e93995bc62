# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "failures"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "CA"
          2: "MX"
          3: "US"

records:
  - id: "Profile"
    name: "Profile"
    last_id: 3
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "name"}
      - {id: 3, name: "story"}
  - id: "Visit"
    name: "Visit"
    last_id: 2
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "count"}

collections:
  - name: "Active"
    versions:
      - version: 1
        fingerprint: "5637c15b"
        prefix: "active"
        kind: "bitmap"
        key: "uint64"
        partition:
          - {name: "day", type: "day"}
  - name: "Badges"
    versions:
      - version: 1
        fingerprint: "6088e303"
        prefix: "badges"
        kind: "set"
        key: "uint64"
  - name: "Callers"
    versions:
      - version: 1
        fingerprint: "a338a021"
        prefix: "callers"
        kind: "unique"
        key: "uint64"
        hash_bits: 64
  - name: "Chores"
    versions:
      - version: 1
        fingerprint: "29fe3d39"
        prefix: "chores"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["0"]}
          - {bytes: "ffffffffffffffff", values: ["18446744073709551615"]}
          - {bytes: "c4f5a58656eef510", values: ["14192431797130687760"]}
  - name: "Daily"
    versions:
      - version: 1
        fingerprint: "4a45583f"
        prefix: "daily"
        kind: "unique"
        key: "uint64"
        hash_bits: 64
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "Debts"
    versions:
      - version: 1
        fingerprint: "303ea6fe"
        prefix: "debts"
        kind: "set"
        key: "int64"
  - name: "Devices"
    versions:
      - version: 1
        fingerprint: "8956b878"
        prefix: "devices"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "Films"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "films"
        kind: "blob"
        key: "string"
  - name: "Flags"
    versions:
      - version: 1
        fingerprint: "7548e526"
        prefix: "flags"
        kind: "bitmap"
        key: "uint64"
  - name: "Glimpses"
    versions:
      - version: 1
        fingerprint: "a1cea48b"
        prefix: "glimpses"
        kind: "unique"
        key: "uuid"
        hash_bits: 44
  - name: "Guests"
    versions:
      - version: 1
        fingerprint: "166036c1"
        prefix: "guests"
        kind: "unique"
        key: "uuid"
        hash_bits: 64
  - name: "Jobs"
    versions:
      - version: 1
        fingerprint: "29fe3d39"
        prefix: "jobs"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["0"]}
          - {bytes: "ffffffffffffffff", values: ["18446744073709551615"]}
          - {bytes: "c4f5a58656eef510", values: ["14192431797130687760"]}
  - name: "League"
    versions:
      - version: 1
        fingerprint: "3794a563"
        prefix: "league"
        kind: "ranking"
        key: "uint64"
  - name: "Leases"
    versions:
      - version: 1
        fingerprint: "5e2ded95"
        prefix: "leases"
        kind: "map"
        key: "uint64"
        expires: true
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "Members"
    versions:
      - version: 1
        fingerprint: "6088e303"
        prefix: "members"
        kind: "set"
        key: "uint64"
  - name: "Notes"
    versions:
      - version: 1
        fingerprint: "38eb5dec"
        prefix: "notes"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "string", max: 400}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Numbers"
    versions:
      - version: 1
        fingerprint: "7d822ab7"
        prefix: "numbers"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "Pairs"
    versions:
      - version: 1
        fingerprint: "26bcf761"
        prefix: "pairs"
        kind: "set"
        key: "uint64"
        partition:
          - {name: "owner", type: "string"}
          - {name: "site", type: "string"}
  - name: "Podium"
    versions:
      - version: 1
        fingerprint: "3794a563"
        prefix: "podium"
        kind: "ranking"
        key: "uint64"
  - name: "Profiles"
    versions:
      - version: 1
        fingerprint: "00311946"
        prefix: "profiles"
        kind: "object"
        key: "uint64"
        record: "Profile"
        fields:
          - {id: 1, name: "age", type: "uint", bits: 8}
          - {id: 2, name: "name", type: "string", max: 100}
          - {id: 3, name: "story", type: "string", max: 4000}
        samples:
          - {bytes: "0000", values: ["0", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "10136b71696164796e636e6d766a6570766376677a", values: ["16", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "7d822ab7"
        prefix: "scores"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "Scraps"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "scraps"
        kind: "blob"
        key: "string"
  - name: "Seats"
    versions:
      - version: 1
        fingerprint: "5507013f"
        prefix: "seats"
        kind: "array"
        key: "uint64"
        record: "Visit"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "count", type: "uint", offset: 8, bits: 8}
        samples:
          - {bytes: "0100", values: ["1", "0"]}
          - {bytes: "ffff", values: ["255", "255"]}
          - {bytes: "336c", values: ["51", "108"]}
  - name: "Sessions"
    versions:
      - version: 1
        fingerprint: "5e2ded95"
        prefix: "sessions"
        kind: "map"
        key: "uint64"
        expires: true
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "Sketch"
    versions:
      - version: 1
        fingerprint: "1aa9fb65"
        prefix: "sketch"
        kind: "hll"
        key: "uuid"
  - name: "Tags"
    versions:
      - version: 1
        fingerprint: "a5ad430b"
        prefix: "tags"
        kind: "set"
        key: "string"
  - name: "Tickets"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "tickets"
        kind: "set"
        key: "uuid"
  - name: "Totals"
    versions:
      - version: 1
        fingerprint: "db88f1bc"
        prefix: "totals"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "8000000000000000", values: ["-9223372036854775808"]}
          - {bytes: "7fffffffffffffff", values: ["9223372036854775807"]}
          - {bytes: "44f5a58656eef510", values: ["4969059760275911952"]}
  - name: "Visits"
    versions:
      - version: 1
        fingerprint: "5507013f"
        prefix: "visits"
        kind: "array"
        key: "uint64"
        record: "Visit"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "count", type: "uint", offset: 8, bits: 8}
        samples:
          - {bytes: "0100", values: ["1", "0"]}
          - {bytes: "ffff", values: ["255", "255"]}
          - {bytes: "336c", values: ["51", "108"]}
  - name: "Words"
    versions:
      - version: 1
        fingerprint: "6a69ca93"
        prefix: "words"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}

end: true
