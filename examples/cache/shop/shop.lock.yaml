# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "shop"

records:
  - id: "Product"
    name: "Product"
    last_id: 3
    fields:
      - {id: 1, name: "cents"}
      - {id: 2, name: "name"}
      - {id: 3, name: "description"}

collections:
  - name: "Products"
    versions:
      - version: 1
        fingerprint: "c0edea17"
        prefix: "products"
        kind: "cache"
        key: "uint32"
        record: "Product"
        expires: true
        fields:
          - {id: 1, name: "cents", type: "uint", bits: 24}
          - {id: 2, name: "name", type: "string", max: 100}
          - {id: 3, name: "description", type: "string", max: 500}
        samples:
          - {bytes: "00000000", values: ["0", "''", "''"]}
          - {bytes: "ffffff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["16777215", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "eef510136b71696164796e636e6d766a6570766376677a", values: ["15660304", "'kqiadyncnmvjepvcvgz'", "''"]}

end: true
