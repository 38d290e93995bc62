# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "conformance"

enums:
  - id: "Club"
    name: "Club"
    by: "Region"
    tables:
      - parent: 1
        codes:
          1: "Skiers"
      - parent: 2
        codes:
          1: "Divers"
          2: "Rowers"
  - id: "Region"
    name: "Region"
    tables:
      - codes:
          1: "North"
          2: "South"
          3: "West"
  - id: "Town"
    name: "Town"
    by: "Region"
    tables:
      - parent: 1
        codes:
          1: "Alta"
          2: "Bodo"
      - parent: 2
        codes:
          1: "Cadiz"

records:
  - id: "Cell"
    name: "Cell"
    last_id: 7
    fields:
      - {id: 1, name: "active"}
      - {id: 2, name: "region"}
      - {id: 3, name: "town"}
      - {id: 4, name: "club"}
      - {id: 5, name: "level"}
      - {id: 6, name: "logins"}
      - {id: 7, name: "balance"}
  - id: "Note"
    name: "Note"
    last_id: 3
    fields:
      - {id: 1, name: "serial"}
      - {id: 2, name: "title"}
      - {id: 3, name: "body"}
  - id: "Profile"
    name: "Profile"
    last_id: 9
    fields:
      - {id: 1, name: "active"}
      - {id: 2, name: "region"}
      - {id: 3, name: "town"}
      - {id: 4, name: "club"}
      - {id: 5, name: "level"}
      - {id: 6, name: "parts"}
      - {id: 7, name: "name"}
      - {id: 8, name: "photo"}
      - {id: 9, name: "motto"}
  - id: "Wide"
    name: "Wide"
    last_id: 1
    fields:
      - {id: 1, name: "parts"}

collections:
  - name: "Accounts"
    versions:
      - version: 1
        fingerprint: "303ea6fe"
        prefix: "accounts"
        kind: "set"
        key: "int64"
  - name: "Balances"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "df8fdc83"
        prefix: "balances"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "8000000000000000", values: ["-9223372036854775808"]}
          - {bytes: "7fffffffffffffff", values: ["9223372036854775807"]}
          - {bytes: "44f5a58656eef510", values: ["4969059760275911952"]}
  - name: "Buyers"
    versions:
      - version: 1
        fingerprint: "8359388c"
        prefix: "buyers"
        kind: "unique"
        key: "uint64"
        hash_bits: 16
  - name: "Cells"
    versions:
      - version: 1
        fingerprint: "466c5810"
        prefix: "cells"
        kind: "array"
        key: "uint64"
        record: "Cell"
        fields:
          - {id: 1, name: "active", type: "bool", bits: 1}
          - {id: 2, name: "region", type: "enum", enum: "Region", offset: 1, bits: 3}
          - {id: 3, name: "town", type: "enum", enum: "Town", parent: 2, offset: 4, bits: 4}
          - {id: 4, name: "club", type: "enum", enum: "Club", parent: 2, offset: 8, bits: 2}
          - {id: 5, name: "level", type: "int", offset: 10, bits: 5}
          - {id: 6, name: "logins", type: "uint", offset: 15, bits: 64}
          - {id: 7, name: "balance", type: "int", offset: 79, bits: 64}
        samples:
          - {bytes: "116000000000000000010000000000000000", values: ["false", "1", "1", "1", "-16", "0", "-9223372036854775808"]}
          - {bytes: "ffdffffffffffffffffefffffffffffffffe", values: ["true", "7", "15", "3", "15", "18446744073709551615", "9223372036854775807"]}
          - {bytes: "64c01518daff1a90b579fff46f008539a4f2", values: ["false", "6", "4", "3", "0", "760102831717374652", "-1627825847348615"]}
  - name: "DailyAccounts"
    versions:
      - version: 1
        fingerprint: "3bdcd78e"
        prefix: "daily_accounts"
        kind: "set"
        key: "int64"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyDrafts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "9feaee69"
        prefix: "daily_drafts"
        kind: "map"
        key: "string"
        record: "Note"
        expires: true
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "DailyFiles"
    versions:
      - version: 1
        fingerprint: "baf410f6"
        prefix: "daily_files"
        kind: "blob"
        key: "string"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyFlags"
    versions:
      - version: 1
        fingerprint: "33c62150"
        prefix: "daily_flags"
        kind: "bitmap"
        key: "uint64"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyJobs"
    versions:
      - version: 1
        fingerprint: "b9022a2b"
        prefix: "daily_jobs"
        kind: "list"
        record: "Note"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "DailyLevels"
    versions:
      - version: 1
        fingerprint: "a6392e3a"
        prefix: "daily_levels"
        kind: "array"
        key: "int16"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "value", type: "int", bits: 12}
        samples:
          - {bytes: "8000", values: ["-2048"]}
          - {bytes: "7ff0", values: ["2047"]}
          - {bytes: "d100", values: ["-752"]}
  - name: "DailyLinks"
    versions:
      - version: 1
        fingerprint: "23cae935"
        prefix: "daily_links"
        kind: "bloom"
        key: "string"
        capacity: 100
        error_rate: 0.01
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyMembers"
    versions:
      - version: 1
        fingerprint: "340c1a71"
        prefix: "daily_members"
        kind: "object"
        key: "int64"
        record: "Profile"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "active", type: "bool", bits: 1}
          - {id: 2, name: "region", type: "enum", enum: "Region", offset: 1, bits: 3}
          - {id: 3, name: "town", type: "enum", enum: "Town", parent: 2, offset: 4, bits: 4}
          - {id: 4, name: "club", type: "enum", enum: "Club", parent: 2, offset: 8, bits: 2}
          - {id: 5, name: "level", type: "int", offset: 10, bits: 5}
          - {id: 6, name: "parts", type: "int", offset: 15, bits: 64, count: 16}
          - {id: 7, name: "name", type: "string", max: 40}
          - {id: 8, name: "photo", type: "bytes", max: 600}
          - {id: 9, name: "motto", type: "string", max: 64}
        samples:
          - {bytes: "116100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000000000", values: ["false", "1", "1", "1", "-16", "-9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808", "''", "0x", "''"]}
          - {bytes: "ffdefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffe147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a14ffffffffffffffffffffffffffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["true", "7", "15", "3", "15", "9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "64c11518daff1a90b579fff46f008539a4f3e615a4c4d6385f1d43fe4661e9415b335e12034328e1296052e6b479f7c6d9dfe3bb614034259094e1ca7cef4f08a7773e2e7d2cc77c3d3bcaeca3b4758822bc9130e6ed6cb42af6762e011ebf9451ce04657ac8be53da45257d1e0f5a298a73a9211491d1c8e6dd18e8cfa2b8676932000d46c670d3e15ceab30ef6a1ce38", values: ["false", "6", "4", "3", "0", "-8463269205137401156 -1627825847348615 -933702652580319346 -6773656621372363367 -5834130048789998416 2986830195847294191 -1018463739037169590 8134976985547166651 -6983043881575244131 -1912250994041548450 5231057920893523323 4257872588489500903 158397175702351138 -7872697835465685703 -3129849695272930450 -8325915662208486247", "''", "0x46c670d3e15ceab30ef6a1ce38", "''"]}
  - name: "DailyNotes"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "10c154df"
        prefix: "daily_notes"
        kind: "map"
        key: "string"
        record: "Note"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "DailyPlayers"
    versions:
      - version: 1
        fingerprint: "34517b24"
        prefix: "daily_players"
        kind: "ranking"
        key: "uint64"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyReach"
    versions:
      - version: 1
        fingerprint: "d90efa25"
        prefix: "daily_reach"
        kind: "hll"
        key: "uint64"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyReaders"
    versions:
      - version: 1
        fingerprint: "d8931459"
        prefix: "daily_readers"
        kind: "unique"
        key: "uuid"
        hash_bits: 64
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "DailyWords"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "6268411c"
        prefix: "daily_words"
        kind: "set"
        key: "string"
        partition:
          - {name: "site", type: "string"}
          - {name: "day", type: "day"}
  - name: "Debtors"
    versions:
      - version: 1
        fingerprint: "3b9d59fe"
        prefix: "debtors"
        kind: "ranking"
        key: "int64"
  - name: "Devices"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "devices"
        kind: "set"
        key: "uuid"
  - name: "Drafts"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "f0952cb0"
        prefix: "drafts"
        kind: "map"
        key: "string"
        record: "Note"
        expires: true
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Files"
    versions:
      - version: 1
        fingerprint: "f216a71a"
        prefix: "files"
        kind: "blob"
        key: "string"
  - name: "Flags"
    versions:
      - version: 1
        fingerprint: "7548e526"
        prefix: "flags"
        kind: "bitmap"
        key: "uint64"
  - name: "Guests"
    versions:
      - version: 1
        fingerprint: "38829baa"
        prefix: "guests"
        kind: "object"
        key: "uuid"
        record: "Profile"
        fields:
          - {id: 1, name: "active", type: "bool", bits: 1}
          - {id: 2, name: "region", type: "enum", enum: "Region", offset: 1, bits: 3}
          - {id: 3, name: "town", type: "enum", enum: "Town", parent: 2, offset: 4, bits: 4}
          - {id: 4, name: "club", type: "enum", enum: "Club", parent: 2, offset: 8, bits: 2}
          - {id: 5, name: "level", type: "int", offset: 10, bits: 5}
          - {id: 6, name: "parts", type: "int", offset: 15, bits: 64, count: 16}
          - {id: 7, name: "name", type: "string", max: 40}
          - {id: 8, name: "photo", type: "bytes", max: 600}
          - {id: 9, name: "motto", type: "string", max: 64}
        samples:
          - {bytes: "116100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000000000", values: ["false", "1", "1", "1", "-16", "-9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808", "''", "0x", "''"]}
          - {bytes: "ffdefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffe147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a14ffffffffffffffffffffffffffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["true", "7", "15", "3", "15", "9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "64c11518daff1a90b579fff46f008539a4f3e615a4c4d6385f1d43fe4661e9415b335e12034328e1296052e6b479f7c6d9dfe3bb614034259094e1ca7cef4f08a7773e2e7d2cc77c3d3bcaeca3b4758822bc9130e6ed6cb42af6762e011ebf9451ce04657ac8be53da45257d1e0f5a298a73a9211491d1c8e6dd18e8cfa2b8676932000d46c670d3e15ceab30ef6a1ce38", values: ["false", "6", "4", "3", "0", "-8463269205137401156 -1627825847348615 -933702652580319346 -6773656621372363367 -5834130048789998416 2986830195847294191 -1018463739037169590 8134976985547166651 -6983043881575244131 -1912250994041548450 5231057920893523323 4257872588489500903 158397175702351138 -7872697835465685703 -3129849695272930450 -8325915662208486247", "''", "0x46c670d3e15ceab30ef6a1ce38", "''"]}
  - name: "Jobs"
    versions:
      - version: 1
        fingerprint: "a0d68d2c"
        prefix: "jobs"
        kind: "list"
        record: "Note"
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Levels"
    versions:
      - version: 1
        fingerprint: "e94a59c0"
        prefix: "levels"
        kind: "array"
        key: "int16"
        fields:
          - {id: 1, name: "value", type: "int", bits: 12}
        samples:
          - {bytes: "8000", values: ["-2048"]}
          - {bytes: "7ff0", values: ["2047"]}
          - {bytes: "d100", values: ["-752"]}
  - name: "Lines"
    versions:
      - version: 1
        fingerprint: "ef8802bb"
        prefix: "lines"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Links"
    versions:
      - version: 1
        fingerprint: "27cb4b87"
        prefix: "links"
        kind: "bloom"
        key: "string"
        capacity: 100
        error_rate: 0.01
  - name: "Members"
    versions:
      - version: 1
        fingerprint: "fdaccd9c"
        prefix: "members"
        kind: "object"
        key: "string"
        record: "Profile"
        fields:
          - {id: 1, name: "active", type: "bool", bits: 1}
          - {id: 2, name: "region", type: "enum", enum: "Region", offset: 1, bits: 3}
          - {id: 3, name: "town", type: "enum", enum: "Town", parent: 2, offset: 4, bits: 4}
          - {id: 4, name: "club", type: "enum", enum: "Club", parent: 2, offset: 8, bits: 2}
          - {id: 5, name: "level", type: "int", offset: 10, bits: 5}
          - {id: 6, name: "parts", type: "int", offset: 15, bits: 64, count: 16}
          - {id: 7, name: "name", type: "string", max: 40}
          - {id: 8, name: "photo", type: "bytes", max: 600}
          - {id: 9, name: "motto", type: "string", max: 64}
        samples:
          - {bytes: "116100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000000000", values: ["false", "1", "1", "1", "-16", "-9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808", "''", "0x", "''"]}
          - {bytes: "ffdefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffefffffffffffffffe147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a14ffffffffffffffffffffffffffffffffffffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["true", "7", "15", "3", "15", "9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "64c11518daff1a90b579fff46f008539a4f3e615a4c4d6385f1d43fe4661e9415b335e12034328e1296052e6b479f7c6d9dfe3bb614034259094e1ca7cef4f08a7773e2e7d2cc77c3d3bcaeca3b4758822bc9130e6ed6cb42af6762e011ebf9451ce04657ac8be53da45257d1e0f5a298a73a9211491d1c8e6dd18e8cfa2b8676932000d46c670d3e15ceab30ef6a1ce38", values: ["false", "6", "4", "3", "0", "-8463269205137401156 -1627825847348615 -933702652580319346 -6773656621372363367 -5834130048789998416 2986830195847294191 -1018463739037169590 8134976985547166651 -6983043881575244131 -1912250994041548450 5231057920893523323 4257872588489500903 158397175702351138 -7872697835465685703 -3129849695272930450 -8325915662208486247", "''", "0x46c670d3e15ceab30ef6a1ce38", "''"]}
  - name: "Memos"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "6d162515"
        prefix: "memos"
        kind: "map"
        key: "string"
        record: "Note"
        codebook: "c7cd13c4c288f549975192dd99234f25"
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Notes"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "63b53819"
        prefix: "notes"
        kind: "map"
        key: "int64"
        record: "Note"
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Orders"
    versions:
      - version: 1
        fingerprint: "45c511b1"
        prefix: "orders"
        kind: "bloom"
        key: "int64"
        capacity: 50000
        error_rate: 0.001
  - name: "Pages"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "850d0091"
        prefix: "pages"
        kind: "map"
        key: "string"
        record: "Note"
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Phrases"
    versions:
      - version: 1
        fingerprint: "d9712a20"
        prefix: "phrases"
        kind: "ranking"
        key: "string"
  - name: "Players"
    versions:
      - version: 1
        fingerprint: "3794a563"
        prefix: "players"
        kind: "ranking"
        key: "uint64"
  - name: "Quotas"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "2326fb22"
        prefix: "quotas"
        kind: "map"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "8000000000000000", values: ["-9223372036854775808"]}
          - {bytes: "7fffffffffffffff", values: ["9223372036854775807"]}
          - {bytes: "44f5a58656eef510", values: ["4969059760275911952"]}
  - name: "Reach"
    versions:
      - version: 1
        fingerprint: "85cb3fa7"
        prefix: "reach"
        kind: "hll"
        key: "uint64"
  - name: "Readers"
    versions:
      - version: 1
        fingerprint: "e42ae923"
        prefix: "readers"
        kind: "unique"
        key: "string"
        hash_bits: 64
  - name: "Samples"
    versions:
      - version: 1
        fingerprint: "6995037a"
        prefix: "samples"
        kind: "list"
        fields:
          - {id: 1, name: "value", type: "int", bits: 64}
        samples:
          - {bytes: "8000000000000000", values: ["-9223372036854775808"]}
          - {bytes: "7fffffffffffffff", values: ["9223372036854775807"]}
          - {bytes: "44f5a58656eef510", values: ["4969059760275911952"]}
  - name: "Searches"
    versions:
      - version: 1
        fingerprint: "f544a0c2"
        prefix: "searches"
        kind: "hll"
        key: "string"
  - name: "Serials"
    versions:
      - version: 1
        fingerprint: "6088e303"
        prefix: "serials"
        kind: "set"
        key: "uint64"
  - name: "Sessions"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "f755c85e"
        prefix: "sessions"
        kind: "map"
        key: "int64"
        record: "Note"
        expires: true
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Texts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "900710ad"
        prefix: "texts"
        kind: "map"
        key: "int8"
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Tokens"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "19b62daf"
        prefix: "tokens"
        kind: "map"
        key: "uuid"
        record: "Note"
        expires: true
        fields:
          - {id: 1, name: "serial", type: "uint", bits: 64}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 600}
        samples:
          - {bytes: "000000000000000000", values: ["0", "''", "0x"]}
          - {bytes: "ffffffffffffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["18446744073709551615", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "c4f5a58656eef510136b71696164796e636e6d766a6570766376677a", values: ["14192431797130687760", "'kqiadyncnmvjepvcvgz'", "0x"]}
  - name: "Totals"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "1f0da95e"
        prefix: "totals"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["0"]}
          - {bytes: "ffffffffffffffff", values: ["18446744073709551615"]}
          - {bytes: "c4f5a58656eef510", values: ["14192431797130687760"]}
  - name: "Uploads"
    versions:
      - version: 1
        fingerprint: "347873b9"
        prefix: "uploads"
        kind: "blob"
        key: "int64"
  - name: "Wides"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "5bbdabdc"
        prefix: "wides"
        kind: "map"
        key: "uuid"
        record: "Wide"
        fields:
          - {id: 1, name: "parts", type: "int", bits: 64, count: 16}
        samples:
          - {bytes: "8000000000000000800000000000000080000000000000008000000000000000800000000000000080000000000000008000000000000000800000000000000080000000000000008000000000000000800000000000000080000000000000008000000000000000800000000000000080000000000000008000000000000000", values: ["-9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808 -9223372036854775808"]}
          - {bytes: "7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff7fffffffffffffff", values: ["9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807 9223372036854775807"]}
          - {bytes: "44f5a58656eef5101dcec3ad077dec6c48d04605312f80884bedc0dcb63ac19abbf98798cae979508a8c6d7f8d485abcfffa3780429cd279f30ad2626b1c2f8ea1ff2330f4a0ad99af0901a1947094b029735a3cfbe36ceff1ddb0a01a12c84a70e53e77a78453bb9f173e9663be1e9de57651da3ac4115e48987376b65a157b", values: ["4969059760275911952 2147869220224756844 5246770554000605320 5471241176507662746 -4901737629106996912 -8463269205137401156 -1627825847348615 -933702652580319346 -6773656621372363367 -5834130048789998416 2986830195847294191 -1018463739037169590 8134976985547166651 -6983043881575244131 -1912250994041548450 5231057920893523323"]}
  - name: "Words"
    versions:
      - version: 1
        fingerprint: "a5ad430b"
        prefix: "words"
        kind: "set"
        key: "string"

codebooks:
  - hash: "c7cd13c4c288f549975192dd99234f25"
    text: |
      mean: 100
      "\x01x"
      "\x03007"
      "\x00"
      "\x80"
      "\x81"
      "\x82"
      "\x83"
      "\x84"
      "\x85"
      "\x86"
      "\x87"
      "\x88"
      "\x89"
      "\x8a"
      "\x8b"
      "\x8c"
      "\x8d"
      "\x8e"
      "\x8f"
      "\x90"
      "\x91"
      "\x92"
      "\x93"
      "\x94"
      "\x95"
      "\x96"
      "\x97"
      "\x98"
      "\x99"
      "\x9a"
      "\x9b"
      "\x9c"
      "\x9d"
      "\x9e"
      "\x9f"
      "\xa0"
      "\xa1"
      "\xa2"
      "\xa3"
      "\xa4"
      "\xa5"
      "\xa6"
      "\xa7"
      "\xa8"
      "\xa9"
      "\xaa"
      "\xab"
      "\xac"
      "\xad"
      "\xae"
      "\xaf"
      "\xb0"
      "\xb1"
      "\xb2"
      "\xb3"
      "\xb4"
      "\xb5"
      "\xb6"
      "\xb7"
      "\xb8"
      "\xb9"
      "\xba"
      "\xbb"
      "\xbc"
      "\xbd"
      "\xbe"
      "\xbf"

end: true
