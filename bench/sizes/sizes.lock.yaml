# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "sizes"

collections:
  - name: "Counts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "f7d6f79d"
        prefix: "counts"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "HashCounts"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "f7d6f79d"
        prefix: "hash_counts"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "HashText100"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "00769d0a"
        prefix: "hash_text100"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 150}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashText1000"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "db1603a2"
        prefix: "hash_text1000"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 1500}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashText20"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "59ee23f6"
        prefix: "hash_text20"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 160}
        samples:
          - {bytes: "0000000000000000000000000000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b000000000000000000000000000000000000", values: ["'sk'"]}
  - name: "HashText2K"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "f4ef96d1"
        prefix: "hash_text2_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 3072}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashText3"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "2e7eb02a"
        prefix: "hash_text3"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 24}
        samples:
          - {bytes: "000000", values: ["''"]}
          - {bytes: "7a7a7a", values: ["'zzz'"]}
          - {bytes: "000000", values: ["''"]}
  - name: "HashText300"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "cd7eff7a"
        prefix: "hash_text300"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 450}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashText4K"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "7b65eaaf"
        prefix: "hash_text4_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 6144}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashText50"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "5ec21219"
        prefix: "hash_text50"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 400}
        samples:
          - {bytes: "0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b71696164796e636e6d766a6570766376677a68786179736870636b6675697675696e72736d7a6977696a776262757073", values: ["'skqiadyncnmvjepvcvgzhxayshpckfuivuinrsmziwijwbbups'"]}
  - name: "HashText8"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "99be5f28"
        prefix: "hash_text8"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a", values: ["'zzzzzzzz'"]}
          - {bytes: "736b716961000000", values: ["'skqia'"]}
  - name: "HashText8K"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "6da51f1c"
        prefix: "hash_text8_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 12288}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "HashTokens"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "1ff524a2"
        prefix: "hash_tokens"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "string", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a", values: ["'zzzzzzzz'"]}
          - {bytes: "736b716961000000", values: ["'skqia'"]}
  - name: "HashVisitors"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "hash_visitors"
        kind: "set"
        key: "uuid"
  - name: "TenfoldCounts"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "f7d6f79d"
        prefix: "tenfold_counts"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "uint", bits: 24}
        samples:
          - {bytes: "000000", values: ["0"]}
          - {bytes: "ffffff", values: ["16777215"]}
          - {bytes: "eef510", values: ["15660304"]}
  - name: "TenfoldText100"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "00769d0a"
        prefix: "tenfold_text100"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 150}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "TenfoldText1000"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "db1603a2"
        prefix: "tenfold_text1000"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 1500}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "TenfoldText300"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "cd7eff7a"
        prefix: "tenfold_text300"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 450}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "TenfoldTokens"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "1ff524a2"
        prefix: "tenfold_tokens"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "string", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a", values: ["'zzzzzzzz'"]}
          - {bytes: "736b716961000000", values: ["'skqia'"]}
  - name: "TenfoldVisitors"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "tenfold_visitors"
        kind: "set"
        key: "uuid"
  - name: "Text100"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "00769d0a"
        prefix: "text100"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 150}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text1000"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "db1603a2"
        prefix: "text1000"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 1500}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text16K"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "4b9565b0"
        prefix: "text16_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 24576}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text20"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "59ee23f6"
        prefix: "text20"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 160}
        samples:
          - {bytes: "0000000000000000000000000000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b000000000000000000000000000000000000", values: ["'sk'"]}
  - name: "Text2K"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "f4ef96d1"
        prefix: "text2_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 3072}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text3"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "2e7eb02a"
        prefix: "text3"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 24}
        samples:
          - {bytes: "000000", values: ["''"]}
          - {bytes: "7a7a7a", values: ["'zzz'"]}
          - {bytes: "000000", values: ["''"]}
  - name: "Text300"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "cd7eff7a"
        prefix: "text300"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 450}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text4K"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "7b65eaaf"
        prefix: "text4_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 6144}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Text50"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "5ec21219"
        prefix: "text50"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 400}
        samples:
          - {bytes: "0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b71696164796e636e6d766a6570766376677a68786179736870636b6675697675696e72736d7a6977696a776262757073", values: ["'skqiadyncnmvjepvcvgzhxayshpckfuivuinrsmziwijwbbups'"]}
  - name: "Text8"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "99be5f28"
        prefix: "text8"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a", values: ["'zzzzzzzz'"]}
          - {bytes: "736b716961000000", values: ["'skqia'"]}
  - name: "Text8K"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "6da51f1c"
        prefix: "text8_k"
        kind: "map"
        key: "uuid"
        fields:
          - {id: 1, name: "value", type: "string", max: 12288}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Tokens"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "1ff524a2"
        prefix: "tokens"
        kind: "map"
        key: "uint64"
        fields:
          - {id: 1, name: "value", type: "string", bits: 64}
        samples:
          - {bytes: "0000000000000000", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a", values: ["'zzzzzzzz'"]}
          - {bytes: "736b716961000000", values: ["'skqia'"]}
  - name: "Visitors"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "732f54de"
        prefix: "visitors"
        kind: "set"
        key: "uuid"

end: true
