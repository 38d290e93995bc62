# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "failures"

records:
  - id: "Crate"
    name: "Crate"
    last_id: 1
    fields:
      - {id: 1, name: "weight"}

collections:
  - name: "MirrorMap"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "887aed2b"
        prefix: "mirror_map"
        kind: "map"
        key: "composite"
        key_parts:
          - {name: "label", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "aisle", type: "string"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "SpotBlobs"
    versions:
      - version: 1
        fingerprint: "839c5d93"
        prefix: "spot_blobs"
        kind: "blob"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "SpotBloom"
    versions:
      - version: 1
        fingerprint: "9634eee0"
        prefix: "spot_bloom"
        kind: "bloom"
        key: "composite"
        capacity: 1000
        error_rate: 0.000000001
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "SpotHashes"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "887aed2b"
        prefix: "spot_hashes"
        kind: "map"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "SpotHLL"
    versions:
      - version: 1
        fingerprint: "87e65bb9"
        prefix: "spot_hll"
        kind: "hll"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "SpotMap"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "887aed2b"
        prefix: "spot_map"
        kind: "map"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
        fields:
          - {id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "SpotObjects"
    versions:
      - version: 1
        fingerprint: "df2adc0d"
        prefix: "spot_objects"
        kind: "object"
        key: "composite"
        record: "Crate"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
        fields:
          - {id: 1, name: "weight", type: "uint", bits: 32}
        samples:
          - {bytes: "00000000", values: ["0"]}
          - {bytes: "ffffffff", values: ["4294967295"]}
          - {bytes: "56eef510", values: ["1458500880"]}
  - name: "SpotRanking"
    versions:
      - version: 1
        fingerprint: "353bcdb9"
        prefix: "spot_ranking"
        kind: "ranking"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "SpotSet"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "3a64cd65"
        prefix: "spot_set"
        kind: "set"
        key: "composite"
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "SpotUnique"
    versions:
      - version: 1
        fingerprint: "35cfa6e4"
        prefix: "spot_unique"
        kind: "unique"
        key: "composite"
        hash_bits: 64
        key_parts:
          - {name: "aisle", type: "string"}
          - {name: "shelf", type: "int16"}
          - {name: "label", type: "string"}
  - name: "VisitorSet"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "de5b0d4d"
        prefix: "visitor_set"
        kind: "set"
        key: "composite"
        key_parts:
          - {name: "device", type: "uuid"}
          - {name: "site", type: "uint64"}
        partition:
          - {name: "day", type: "day"}

end: true
