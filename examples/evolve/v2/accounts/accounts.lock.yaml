# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "accounts"

records:
  - id: "Profile"
    name: "Profile"
    last_id: 3
    fields:
      - {id: 1, name: "logins"}
      - {id: 2, name: "name"}
      - {id: 3, name: "verified"}

collections:
  - name: "Profiles"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "a0cba00f"
        prefix: "profiles"
        kind: "map"
        key: "uint32"
        record: "Profile"
        fields:
          - {id: 1, name: "logins", type: "uint", bits: 24}
          - {id: 2, name: "name", type: "string", max: 40}
        samples:
          - {bytes: "000000", values: ["0", "''"]}
          - {bytes: "ffffff7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["16777215", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "eef5106b71696164796e636e6d766a6570766376677a", values: ["15660304", "'kqiadyncnmvjepvcvgz'"]}
      - version: 2
        fingerprint: "fb54d65d"
        prefix: "profiles"
        kind: "map"
        key: "uint32"
        record: "Profile"
        fields:
          - {id: 1, name: "logins", type: "uint", bits: 24}
          - {id: 3, name: "verified", type: "bool", offset: 24, bits: 1}
          - {id: 2, name: "name", type: "string", max: 40}
        samples:
          - {bytes: "00000000", values: ["0", "false", "''"]}
          - {bytes: "ffffff807a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["16777215", "true", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "eef5100071696164796e", values: ["15660304", "false", "'qiadyn'"]}

end: true
