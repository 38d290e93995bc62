# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "bare"

collections:
  - name: "Likes"
    versions:
      - version: 1
        fingerprint: "6a69ca93"
        prefix: "likes"
        kind: "map"
        key: "string"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}

end: true
