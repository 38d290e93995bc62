# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "app"

enums:
  - id: "Operator"
    name: "Operator"
    tables:
      - codes:
          1: "before"
          2: "exactly"
          3: "at least"

records:
  - id: "Dependency"
    name: "Dependency"
    last_id: 2
    fields:
      - {id: 1, name: "name"}
      - {id: 2, name: "op"}
  - id: "Line"
    name: "Line"
    last_id: 1
    fields:
      - {id: 1, name: "ends"}
  - id: "Package"
    name: "Package"
    last_id: 14
    fields:
      - {id: 1, name: "summary"}
      - {id: 2, name: "homepage"}
      - {id: 3, name: "owner"}
      - {id: 4, name: "size"}
      - {id: 5, name: "corner"}
      - {id: 6, name: "change"}
      - {id: 7, name: "md5"}
      - {id: 8, name: "mirror"}
      - {id: 9, name: "depends"}
      - {id: 10, name: "tags"}
      - {id: 11, name: "votes"}
      - {id: 12, name: "operators"}
      - {id: 13, name: "offsets"}
      - {id: 14, name: "extra"}
  - id: "Point"
    name: "Point"
    last_id: 2
    fields:
      - {id: 1, name: "x"}
      - {id: 2, name: "y"}
  - id: "Profile"
    name: "Profile"
    last_id: 4
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "name"}
      - {id: 3, name: "visits"}
      - {id: 4, name: "verified"}
  - id: "Size"
    name: "Size"
    last_id: 2
    fields:
      - {id: 1, name: "download"}
      - {id: 2, name: "installed_kib"}

collections:
  - name: "Caps"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "e0eec1d6"
        prefix: "caps"
        kind: "map"
        key: "composite"
        expires: true
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", type: "int32"}
        partition:
          - {name: "day", type: "day"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 8}
        samples:
          - {bytes: "00", values: ["0"]}
          - {bytes: "ff", values: ["255"]}
          - {bytes: "10", values: ["16"]}
  - name: "Counts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "2474ab27"
        prefix: "counts"
        kind: "map"
        key: "int64"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 16}
        samples:
          - {bytes: "0000", values: ["0"]}
          - {bytes: "ffff", values: ["65535"]}
          - {bytes: "f510", values: ["62736"]}
  - name: "Friends"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "4b4cab32"
        prefix: "friends"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "set", max: 100}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 64}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "01ffffffffffffffffff01", values: ["[18446744073709551615]"]}
          - {bytes: "02ecd8f7bbd0f5b0e79d019ba8c6cd82cbe0802b", values: ["[11371241257079532652, 14470142590855381128]"]}
  - name: "Lines"
    versions:
      - version: 1
        fingerprint: "435a991f"
        prefix: "lines"
        kind: "array"
        key: "uint32"
        record: "Line"
        fields:
          - {id: 1, name: "ends", type: "record", record: "Point", bits: 10, count: 2}
          -   {depth: 1, id: 1, name: "x", type: "int", bits: 5}
          -   {depth: 1, id: 2, name: "y", type: "int", offset: 5, bits: 5}
        samples:
          - {bytes: "842100", values: ["{-16, -16} {-16, -16}"]}
          - {bytes: "7bdef0", values: ["{15, 15} {15, 15}"]}
          - {bytes: "0730a0", values: ["{0, -4} {-8, 10}"]}
  - name: "Notes"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "07bc1298"
        prefix: "notes"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
      - version: 2
        fingerprint: "97371433"
        prefix: "notes"
        kind: "map"
        key: "uint32"
        codebook: "61a26274c10b14a49cbc2839866ca8d3"
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Packages"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "67394b92"
        prefix: "packages"
        kind: "map"
        key: "string"
        record: "Package"
        codebook: "61a26274c10b14a49cbc2839866ca8d3"
        fields:
          - {id: 3, name: "owner", type: "uint", bits: 64}
          - {id: 5, name: "corner", type: "record", record: "Point", offset: 64, bits: 10, optional: true}
          -   {depth: 1, id: 1, name: "x", type: "int", bits: 5}
          -   {depth: 1, id: 2, name: "y", type: "int", offset: 5, bits: 5}
          - {id: 7, name: "md5", type: "hex", offset: 75, bits: 129}
          - {id: 1, name: "summary", type: "string", max: 1000}
          - {id: 2, name: "homepage", type: "string", offset: 204, optional: true, max: 500}
          - {id: 4, name: "size", type: "record", record: "Size"}
          -   {depth: 1, id: 1, name: "download", type: "varuint"}
          -   {depth: 1, id: 2, name: "installed_kib", type: "varuint", optional: true}
          - {id: 6, name: "change", type: "varint"}
          - {id: 8, name: "mirror", type: "ip"}
          - {id: 9, name: "depends", type: "list", max: 100}
          -   {depth: 1, id: 1, name: "value", type: "record", record: "Dependency"}
          -     {depth: 2, id: 2, name: "op", type: "enum", enum: "Operator", bits: 3}
          -     {depth: 2, id: 1, name: "name", type: "string", max: 100}
          - {id: 10, name: "tags", type: "list", max: 100}
          -   {depth: 1, id: 1, name: "value", type: "string", max: 60}
          - {id: 11, name: "votes", type: "list", max: 20}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 3}
          - {id: 12, name: "operators", type: "set", max: 3}
          -   {depth: 1, id: 1, name: "value", type: "enum", enum: "Operator", bits: 3}
          - {id: 13, name: "offsets", type: "set", max: 10}
          -   {depth: 1, id: 1, name: "value", type: "int", bits: 32}
          - {id: 14, name: "extra", type: "json", max: 4096}
        samples:
          - {bytes: "0000000000000000001000000000000000000000000000000000000000ffffffffffffffffff0100000000000031", values: ["0", "absent", "'00000000000000000000000000000000'", "''", "absent", "{0, absent}", "-9223372036854775808", "0x", "[]", "[]", "[]", "[]", "[]", "'1'"]}
          - {bytes: "ffffffffffffffffbdfffffffffffffffffffffffffffffffff8147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a80ffffffffffffffffff01ffffffffffffffffff01feffffffffffffffff0110ffffffffffffffffffffffffffffffff02e0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7ae0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a02147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a02fc010701feffffff0f5b3131313131313131313131313131313131315d", values: ["18446744073709551615", "{15, 15}", "'ffffffffffffffffffffffffffffffff'", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'", "{18446744073709551615, 18446744073709551615}", "9223372036854775807", "0xffffffffffffffffffffffffffffffff", "[{7, 'zzzzzzzzzzzzzzzzzzzz'}, {7, 'zzzzzzzzzzzzzzzzzzzz'}]", "['zzzzzzzzzzzzzzzzzzzz', 'zzzzzzzzzzzzzzzzzzzz']", "[7, 7]", "[7]", "[2147483647]", "'[111111111111111111]'"]}
          - {bytes: "c4f5a58656eef510f319a50bc798e99b0ef4abb9d5e7be7223980d7a68786179736870636b667569017580b8bad789a3d78dbef201afd9ec9ebf8181fcb201c5e7a1a68ebfdc80cc0110142194e074bf6c8d17a0877651b9919500020d6e7071716f726375757a64617a0d6c7a6f6b796d6b6d6472757578000201040283bc8cae098fe48cac085b31315d", values: ["14192431797130687760", "{-4, -8}", "'9a50bc798e99b0ef4abb9d5e7be72239'", "'zhxayshpckfui'", "'u'", "{17472900827608112440, 12896061982357793967}", "-7350077986259089891", "0x142194e074bf6c8d17a0877651b99195", "[]", "['npqqorcuuzdaz', 'lzokymkmdruux']", "[]", "[1, 6]", "[-1256296194, 983671566]", "'[11]'"]}
  - name: "Pages"
    versions:
      - version: 1
        fingerprint: "546c0e13"
        prefix: "pages"
        kind: "cache"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
      - version: 2
        fingerprint: "9ec733ed"
        prefix: "pages"
        kind: "cache"
        key: "string"
        codebook: "61a26274c10b14a49cbc2839866ca8d3"
        expires: true
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Paths"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "3dbb16e8"
        prefix: "paths"
        kind: "set"
        key: "composite"
        key_parts:
          - {name: "site", type: "string"}
          - {name: "device", type: "uuid"}
          - {name: "page", type: "string"}
  - name: "Profiles"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "1c052265"
        prefix: "profiles"
        kind: "map"
        key: "uint32"
        record: "Profile"
        extensible: true
        fields:
          - {id: 1, name: "age", type: "uint", bits: 7}
          - {id: 2, name: "name", type: "string", max: 40}
          - {id: 3, name: "visits", type: "varuint", added: true}
          - {id: 4, name: "verified", type: "bool", added: true, bits: 1}
        samples:
          - {bytes: "00", values: ["0", "''", "0", "false"]}
          - {bytes: "fe7a7a7a7a7a7a7a7a7a7a", values: ["127", "'zzzzzzzzzz'", "0", "false"]}
          - {bytes: "206b71696164796e636e6d", values: ["16", "'kqiadyncnm'", "0", "false"]}
          - {bytes: "210f030af7e8bcffb894b9fba3010401806b71696164796e636e6d766a6570766376677a", values: ["16", "'kqiadyncnmvjepvcvgz'", "11814882063598695543", "true"]}
  - name: "Reach"
    versions:
      - version: 1
        fingerprint: "e30723b4"
        prefix: "reach"
        kind: "hll"
        key: "composite"
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", type: "int32"}
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "096814dd"
        prefix: "scores"
        kind: "ranking"
        key: "composite"
        key_parts:
          - {name: "user", type: "uint64"}
          - {name: "campaign", type: "int32"}
  - name: "Sizes"
    versions:
      - version: 1
        fingerprint: "159c499a"
        prefix: "sizes"
        kind: "object"
        key: "composite"
        record: "Size"
        key_parts:
          - {name: "site", type: "string"}
          - {name: "device", type: "uuid"}
          - {name: "page", type: "string"}
        fields:
          - {id: 1, name: "download", type: "varuint"}
          - {id: 2, name: "installed_kib", type: "varuint", optional: true}
        samples:
          - {bytes: "0000", values: ["0", "absent"]}
          - {bytes: "80ffffffffffffffffff01ffffffffffffffffff01", values: ["18446744073709551615", "18446744073709551615"]}
          - {bytes: "8090eabbb7e5b0e9fac401ecd8f7bbd0f5b0e79d01", values: ["14192431797130687760", "11371241257079532652"]}
  - name: "Viewed"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "beb7017a"
        prefix: "viewed"
        kind: "map"
        key: "uuid"
        expires: true
        fields:
          - {id: 1, name: "value", type: "list", max: 3}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 20}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02ffffffffff", values: ["[1048575, 1048575]"]}
          - {bytes: "02dec6cf8088", values: ["[912492, 1015944]"]}

codebooks:
  - hash: "61a26274c10b14a49cbc2839866ca8d3"
    text: |
      mean: 40
      "-"
      " "
      "\x80"
      "s"
      "\x03"
      "\x04"
      "0"
      "2"
      "\x05"
      "\x06"
      "\x00"
      "."
      "1"
      "/"
      "\a"
      "3"
      "\x00\x00"
      "\x02"
      "5"
      "\b"
      "4"
      "\x01"
      "\t"
      ")"
      "\x12"
      "\n"
      "6"
      "\v"
      "7"
      "8"
      "g"
      "p"
      "\f"
      "9"
      "\r"
      "a"
      "e"
      "d"
      "c"
      " for "
      " and "
      "b"
      "r"
      "\x0f"
      "\x0e"
      "x"
      "-dev"
      "i"
      "t"
      "f"
      "\x10"
      "lib"
      "+"
      "C"
      "l"
      "\x11"
      ","
      "S"
      "er"
      "/\x80"
      "m"
      "h"
      "k"
      "\""
      " ("
      "s "
      "ing "
      "o"
      "n"
      "A"
      "u"
      "("
      "&"
      "'"
      "+deb12u1"
      "D"
      "v"
      ":"
      "F"
      "B"
      "s-"
      " library"
      "*"
      "!"
      "#"
      "P"
      "\x14"
      "w"
      "T"
      "y"
      "\x19"
      "\x1c"
      "al"
      "23"
      "j"
      "G"
      "\x1f"
      "%"
      "\x17"
      "es"
      "\x1e"
      "M"
      "\x13"
      "\x1a"
      "R"
      "\x15"
      "$"
      "\x1d"
      ".org/\x80"
      ".2"
      "\x16"
      ".1"
      "E"
      "-dev\x00\x00"
      "le"
      "li"
      "\x18"
      "\x1b"
      "re"
      ".11-"
      "_"
      "ed"
      "2."
      "I"
      "in"
      "an"
      ".0"
      "22.11"
      "en"
      "-1"
      "on"
      "L"
      ".3"
      ".org"
      "or"
      "z"
      "q"
      "\x01\x10role::shared-lib"
      "ma"
      "\x60"
      "\xa0"
      "O"
      "ro"
      "el"
      "it"
      "X"
      "st"
      " of "
      "H"
      "e-"
      "K"
      "\x00\x00\apython3\x00\x00"
      "to"
      "\xfc"
      ";"
      "de"
      "ar"
      "ac"
      "\xb8"
      "python3-"
      "se"
      "<"
      "im"
      "="
      "\x84"
      "\xa4"
      "as"
      "\xc0"
      "\xb0"
      "\xf0"
      "\xd4"
      "us"
      "\x8c"
      "\xcc"
      "\xec"
      "\xd8"
      "\xc4"
      "core"
      "ic"
      "\x90"
      "te"
      "\xa8"
      "at"
      "data"
      "co"
      "ri"
      "\x88"
      "libc"
      "\xbc"
      "\xc8"
      "\x98"
      "\xe8"
      "\xf4"
      "ne"
      "\xdc"
      "em"
      "\x94"
      "et"
      "\xe0"
      "\xac"
      "\xe4"
      "\xb4"
      ">"
      "?"
      "@"
      "\xd0"
      "N"
      "\x9c"
      "librte-"
      " to "
      "V"
      "\xf8"
      "open"
      "J"
      "\x80\rlib"
      "ruby-"
      " - "
      "W"
      "-java"
      "libkf5"
      "tesseract-ocr"
      ".org/"
      "U"
      "\x00\x00\x11"
      "un"
      ", "
      "librust-"
      "io"
      "~"
      "py"
      "2-"
      "tools"
      "\x80\x0elib"
      "-java\x00\x00"
      ".sourceforge.net/\x80"
      " files"
      "::"
      "\x80\flib"
      "\x80\blib"
      "\x05utils"
      "-dev\x00\x02\x0edevel::library\x0frole::devel-lib"
      ".com/"
      "\x80\vlib"
      " with "
      ".html\x80"
      "\x80\tlib"
      "\x80\nlib"
      "-2"
      "-common"
      "Q"
      "os"
      "\x80\alib"
      "\x00\x01\x10role::shared-lib"
      "\rrole::program"
      "file"
      "https://www."
      "\x10x11::application"
      "1.0"
      "id"
      ".0-3"
      "2.0"
      "\x80\xf0"
      " for the "
      "0.5"
      "s/"
      "\x80\xd4"
      "64"
      "ing"
      "\x05devel"
      "ed "
      "mail"
      "\ascience"
      "php-horde-"
      "\x80\x05libc6\x042.34"
      "go"
      "qt"
      "\x80\x90"
      "fonts-"
      "10"
      "2022"
      "app"
      "client"
      "mp"
      "\x80\xb0"
      "\x00\x05"
      "-c"
      "\x80\xe4"
      "librte-net-"
      "perl\x0edevel::library\x14implemented-in::perl\x10role::shared-lib"
      "\x00\a"
      "\x03doc"
      "+b1\blibdevel"
      "-core"
      "\x00\x04"
      "\x04java"
      ".net/"
      "\x00\x06"
      "-perl\x00\x00"
      "1.6"
      "s and "

end: true
