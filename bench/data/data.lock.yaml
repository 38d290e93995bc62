# Written by shardgen. It records what stored bits mean: commit it, and do not edit it.
format: 2
package: "data"

enums:
  - id: "Country"
    name: "Country"
    tables:
      - codes:
          1: "AU"
          2: "BR"
          3: "CA"
          4: "DE"
          5: "MX"
          6: "US"
  - id: "State"
    name: "State"
    by: "Country"
    tables:
      - parent: 1
        codes:
          1: "ACT"
          2: "NSW"
          3: "NT"
          4: "QLD"
          5: "SA"
          6: "TAS"
          7: "VIC"
          8: "WA"
      - parent: 2
        codes:
          1: "AM"
          2: "BA"
          3: "CE"
          4: "DF"
          5: "GO"
          6: "MG"
          7: "PA"
          8: "PE"
          9: "PR"
          10: "RJ"
          11: "RS"
          12: "SC"
          13: "SP"
      - parent: 3
        codes:
          1: "AB"
          2: "BC"
          3: "MB"
          4: "NB"
          5: "NL"
          6: "NS"
          7: "NT"
          8: "NU"
          9: "ON"
          10: "PE"
          11: "QC"
          12: "SK"
          13: "YT"
      - parent: 4
        codes:
          1: "BB"
          2: "BE"
          3: "BW"
          4: "BY"
          5: "HB"
          6: "HE"
          7: "HH"
          8: "MV"
          9: "NI"
          10: "NW"
          11: "RP"
          12: "SH"
          13: "SL"
          14: "SN"
          15: "ST"
          16: "TH"
      - parent: 5
        codes:
          1: "CHH"
          2: "CMX"
          3: "GUA"
          4: "JAL"
          5: "MEX"
          6: "NLE"
          7: "OAX"
          8: "PUE"
          9: "SON"
          10: "VER"
          11: "YUC"
      - parent: 6
        codes:
          1: "AZ"
          2: "CA"
          3: "CO"
          4: "FL"
          5: "GA"
          6: "IL"
          7: "IN"
          8: "MA"
          9: "MD"
          10: "MI"
          11: "MN"
          12: "MO"
          13: "NC"
          14: "NJ"
          15: "NY"
          16: "OH"
          17: "PA"
          18: "TN"
          19: "TX"
          20: "VA"
          21: "WA"
          22: "WI"

records:
  - id: "City"
    name: "City"
    last_id: 3
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "admin"}
      - {id: 3, name: "name"}
  - id: "Location"
    name: "Location"
    last_id: 2
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "state"}
  - id: "Site"
    name: "Site"
    last_id: 5
    fields:
      - {id: 1, name: "country"}
      - {id: 2, name: "population"}
      - {id: 3, name: "lat"}
      - {id: 4, name: "lon"}
      - {id: 5, name: "capital"}

collections:
  - name: "AnySize"
    versions:
      - version: 1
        fingerprint: "a3299b69"
        prefix: "any_size"
        kind: "cache"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "string", max: 256000}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "BucketCities"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "bucket_cities"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Cities"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "cities"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "HashPlaces"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "hash_places"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Liked"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "2d2a533a"
        prefix: "liked"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "set", max: 50}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "01ffffffff0f", values: ["[4294967295]"]}
          - {bytes: "02ecd8f73b9ba8c6cd02", values: ["[125693036, 825196680]"]}
  - name: "Locations"
    versions:
      - version: 1
        fingerprint: "eeb7ae30"
        prefix: "locations"
        kind: "array"
        key: "uint32"
        record: "Location"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "state", type: "enum", enum: "State", parent: 1, offset: 8, bits: 8}
        samples:
          - {bytes: "0101", values: ["1", "1"]}
          - {bytes: "ffff", values: ["255", "255"]}
          - {bytes: "33bc", values: ["51", "188"]}
  - name: "Members"
    versions:
      - version: 1
        fingerprint: "ff0d9730"
        prefix: "members"
        kind: "set"
        key: "uint32"
  - name: "Places"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "places"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Recent"
    versions:
      - version: 1
        fingerprint: "252c2f7b"
        prefix: "recent"
        kind: "cache"
        key: "string"
        expires: true
        fields:
          - {id: 1, name: "value", type: "string", max: 150}
        samples:
          - {bytes: "", values: ["''"]}
          - {bytes: "7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "736b", values: ["'sk'"]}
  - name: "Seen"
    versions:
      - version: 1
        fingerprint: "0fb8c722"
        prefix: "seen"
        kind: "bloom"
        key: "uint32"
        capacity: 1000000
        error_rate: 0.01
  - name: "TenfoldPlaces"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "tenfold_places"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Towns"
    storage: "hashes"
    versions:
      - version: 1
        fingerprint: "0916fc58"
        prefix: "towns"
        kind: "map"
        key: "uint32"
        record: "City"
        fields:
          - {id: 1, name: "country", type: "enum", enum: "Country", bits: 8}
          - {id: 2, name: "admin", type: "string", max: 20}
          - {id: 3, name: "name", type: "string", max: 200}
        samples:
          - {bytes: "0100", values: ["1", "''", "''"]}
          - {bytes: "ff147a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a", values: ["255", "'zzzzzzzzzzzzzzzzzzzz'", "'zzzzzzzzzzzzzzzzzzzz'"]}
          - {bytes: "33136b71696164796e636e6d766a6570766376677a", values: ["51", "'kqiadyncnmvjepvcvgz'", "''"]}
  - name: "Viewed"
    storage: "buckets"
    versions:
      - version: 1
        fingerprint: "88e31a55"
        prefix: "viewed"
        kind: "map"
        key: "uint32"
        fields:
          - {id: 1, name: "value", type: "list", max: 50}
          -   {depth: 1, id: 1, name: "value", type: "uint", bits: 32}
        samples:
          - {bytes: "00", values: ["[]"]}
          - {bytes: "02ffffffffffffffff", values: ["[4294967295, 4294967295]"]}
          - {bytes: "02077dec6c312f8088", values: ["[125693036, 825196680]"]}

end: true
