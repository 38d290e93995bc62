# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 1
package: "game"

collections:
  - name: "Scores"
    versions:
      - version: 1
        fingerprint: "bb3150f5"
        prefix: "scores"
        kind: "ranking"
        key: "uint32"

end: true
