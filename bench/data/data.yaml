# Package data holds the collections that the benchmark measures.
package: data

enums:
  Country:
    bits: 8
    values: [AU, BR, CA, DE, MX, US]
  State:
    bits: 8
    by: Country
    values:
      AU: [ACT, NSW, NT, QLD, SA, TAS, VIC, WA]
      BR: [AM, BA, CE, DF, GO, MG, PA, PE, PR, RJ, RS, SC, SP]
      CA: [AB, BC, MB, NB, NL, NS, NT, NU, ON, PE, QC, SK, YT]
      DE: [BB, BE, BW, BY, HB, HE, HH, MV, NI, NW, RP, SH, SL, SN, ST, TH]
      MX: [CHH, CMX, GUA, JAL, MEX, NLE, OAX, PUE, SON, VER, YUC]
      US: [AZ, CA, CO, FL, GA, IL, IN, MA, MD, MI, MN, MO, NC, NJ, NY, OH, PA, TN, TX, VA, WA, WI]

records:
  City:
    fields:
      country: Country
      admin: {type: string, max: 20}
      name: {type: string, max: 200}
  Location:
    fields:
      country: Country
      state: State
  # Site has only fixed-width fields, for comparing codecs.
  Site:
    fields:
      country: Country
      population: uint25
      lat: {type: decimal, min: -90, max: 90, places: 5}
      lon: {type: decimal, min: -180, max: 180, places: 5}
      capital: bool

collections:
  Cities: {kind: map, version: 1, key: uint32, value: City, capacity: 1_000_000, storage: hashes}
  Towns: {kind: map, version: 1, key: uint32, value: City, capacity: 10_000_000, storage: hashes}
  BucketCities: {kind: map, version: 1, key: uint32, value: City, capacity: 1_000_000}
  Places: {kind: map, version: 1, key: uint32, value: City, capacity: 135_000}
  HashPlaces: {kind: map, version: 1, key: uint32, value: City, capacity: 135_000, storage: hashes}
  TenfoldPlaces: {kind: map, version: 1, key: uint32, value: City, capacity: 1_350_000}
  Locations: {kind: array, version: 1, key: uint32, value: Location, capacity: 1_000_000_000}
  Members: {kind: set, version: 1, key: uint32, capacity: 1_000_000}
  Seen: {kind: bloom, version: 1, key: uint32, capacity: 1_000_000, error_rate: 1%}
  Viewed: {kind: map, version: 1, key: uint32, value: {list: uint32, max: 50}, capacity: 100_000}
  Liked: {kind: map, version: 1, key: uint32, value: {set: uint32, max: 50}, capacity: 100_000}
  Recent: {kind: cache, version: 1, key: string, value: {type: string, max: 150}, max_memory: 16MiB, ttl: 1h}
  AnySize: {kind: cache, version: 1, key: string, value: {type: string, max: 250KiB}, max_memory: 16MiB, ttl: 1h}
