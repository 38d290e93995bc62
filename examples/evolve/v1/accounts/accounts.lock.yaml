# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "accounts"

records:
  - id: "Profile"
    name: "Profile"
    last_id: 2
    fields:
      - {id: 1, name: "logins"}
      - {id: 2, name: "name"}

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

end: true
