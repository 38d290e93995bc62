# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "cache"

records:
  - id: "Page"
    name: "Page"
    last_id: 2
    fields:
      - {id: 1, name: "status"}
      - {id: 2, name: "body"}

collections:
  - name: "Pages"
    versions:
      - version: 1
        fingerprint: "d774fff5"
        prefix: "pages"
        kind: "cache"
        key: "string"
        record: "Page"
        extensible: true
        expires: true
        fields:
          - {id: 1, name: "status", type: "uint", bits: 10}
          - {id: 2, name: "body", type: "string", max: 65536}
        samples:
          - {bytes: "0000", values: ["0", "''"]}
          - {bytes: "ffc07a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["1023", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "44006b71696164796e636e6d766a6570766376677a", values: ["272", "'kqiadyncnmvjepvcvgz'"]}
      - version: 2
        fingerprint: "be2914ca"
        prefix: "pages"
        kind: "cache"
        key: "string"
        record: "Page"
        extensible: true
        codebook: "5e5392d9cd2f84c381d4c9b73d7a2721"
        expires: true
        fields:
          - {id: 1, name: "status", type: "string", max: 20}
          - {id: 2, name: "body", type: "string", max: 65536}
        samples:
          - {bytes: "0000", values: ["''", "''"]}
          - {bytes: "00147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "0002736b6961", values: ["'sk'", "'ia'"]}
  - name: "Results"
    versions:
      - version: 1
        fingerprint: "04031331"
        prefix: "results"
        kind: "cache"
        key: "composite"
        expires: true
        key_parts:
          - {name: "site", type: "uint16"}
          - {name: "words", type: "string"}
        fields:
          - {id: 1, name: "value", type: "list", max: 20}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02ffffffffffffffff", values: ["[4294967295, 4294967295]"]}
          - {bytes: "02077dec6c312f8088", values: ["[125693036, 825196680]"]}

codebooks:
  - hash: "5e5392d9cd2f84c381d4c9b73d7a2721"
    text: |
      mean: 12
      "and "
      "the "
      "\x60 + broken + \x60"
      "\n//go:generate false\n"
      "*/\x00\xff\ufeff"

end: true
