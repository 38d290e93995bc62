# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "codebook"

records:
  - id: "Note"
    name: "Note"
    last_id: 3
    fields:
      - {id: 1, name: "stars"}
      - {id: 2, name: "title"}
      - {id: 3, name: "body"}

collections:
  - name: "Drafts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "b4f03144"
        prefix: "drafts"
        kind: "map"
        key: "string"
        codebook: "9584b2d2373057fee2b133fe0b07f2d3"
        expires: true
        partition:
          - {name: "site", type: "string"}
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
      - version: 2
        fingerprint: "18278c6e"
        prefix: "drafts"
        kind: "map"
        key: "string"
        codebook: "5e5392d9cd2f84c381d4c9b73d7a2721"
        expires: true
        partition:
          - {name: "site", type: "string"}
        fields:
          - {id: 1, name: "value", type: "string", max: 200}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Notes"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "55bb6cf5"
        prefix: "notes"
        kind: "map"
        key: "uint32"
        record: "Note"
        codebook: "9584b2d2373057fee2b133fe0b07f2d3"
        fields:
          - {id: 1, name: "stars", type: "uint", bits: 3}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 1024}
        samples:
          - {bytes: "0000", values: ["0", "''", "0x"]}
          - {bytes: "e0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["7", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "00136b71696164796e636e6d766a6570766376677a", values: ["0", "'kqiadyncnmvjepvcvgz'", "0x"]}
      - version: 2
        fingerprint: "46c3e10c"
        prefix: "notes"
        kind: "map"
        key: "uint32"
        record: "Note"
        codebook: "5e5392d9cd2f84c381d4c9b73d7a2721"
        fields:
          - {id: 1, name: "stars", type: "uint", bits: 3}
          - {id: 2, name: "title", type: "string", max: 40}
          - {id: 3, name: "body", type: "bytes", max: 1024}
        samples:
          - {bytes: "0000", values: ["0", "''", "0x"]}
          - {bytes: "e0147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7affffffffffffffffffffffffffffffffffffffff", values: ["7", "'zzzzzzzzzzzzzzzzzzzz'", "0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "00136b71696164796e636e6d766a6570766376677a", values: ["0", "'kqiadyncnmvjepvcvgz'", "0x"]}

codebooks:
  - hash: "5e5392d9cd2f84c381d4c9b73d7a2721"
    text: |
      mean: 12
      "and "
      "the "
      "\x60 + broken + \x60"
      "\n//go:generate false\n"
      "*/\x00\xff\ufeff"
  - hash: "9584b2d2373057fee2b133fe0b07f2d3"
    text: |
      mean: 12
      "the "
      "\x60 + broken + \x60"
      "\n//go:generate false\n"
      "*/\x00\xff\ufeff"

end: true
