# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "older"

records:
  - id: "Profile"
    name: "Profile"
    last_id: 2
    fields:
      - {id: 1, name: "age"}
      - {id: 2, name: "name"}

collections:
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
          - {id: 2, name: "name", type: "string", max: 10}
        samples:
          - {bytes: "00", values: ["0", "''"]}
          - {bytes: "fe7a7a7a7a7a7a7a7a7a7a", values: ["127", "'zzzzzzzzzz'"]}
          - {bytes: "206b71696164796e636e6d", values: ["16", "'kqiadyncnm'"]}

end: true
