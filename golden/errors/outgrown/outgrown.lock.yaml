# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "outgrown"

collections:
  - name: "Pages"
    versions:
      - version: 1
        fingerprint: "aac91b68"
        prefix: "pages"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "bytes", max: 16384}
        samples:
          - {bytes: "", values: ["0x"]}
          - {bytes: "ffffffffffffffffffffffffffffffffffffffff", values: ["0xffffffffffffffffffffffffffffffffffffffff"]}
          - {bytes: "6c88", values: ["0x6c88"]}

end: true
