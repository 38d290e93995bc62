# Package geo is the schema that the manual uses.
package: geo

keys:
  CityID: uint32
  UserID: uint64

enums:
  Country:
    bits: 8
    values: [CA, DE, NO, US]
  State:
    bits: 8
    by: Country
    values:
      CA: [AB, BC, ON]
      US: [CA, NY, TX]

records:
  # Location is where a user lives.
  Location:
    fields:
      country: Country
      state: State
  City:
    fields:
      country: Country
      population: uint25
      lat: {type: decimal, min: -90, max: 90, places: 5}
      name: {type: string, max: 200}

collections:
  Cities:
    kind: map
    version: 1
    key: CityID
    value: City
    capacity: 400_000
    shard_size: 128
  Locations:
    kind: array
    version: 1
    key: UserID
    value: Location
    capacity: 750_000_000
