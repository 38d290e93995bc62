package: geo

keys:
  # A CityID is a GeoNames id.
  CityID: uint32

enums:
  # A Country is an ISO 3166-1 code, or XK for Kosovo.
  Country:
    bits: 8
    values_file: countries.txt
    constants: false
  # A Feature is a GeoNames code for a kind of settlement: PPLC is a capital.
  Feature:
    bits: 5
    values: [PPL, PPLA, PPLA2, PPLA3, PPLA4, PPLA5, PPLC, PPLCH, PPLF, PPLG,
             PPLH, PPLL, PPLQ, PPLR, PPLS, PPLW, PPLX, STLMT]

records:
  # A City is every column of a row.
  City:
    fields:
      country: Country
      feature: Feature
      population: uint25
      lat: {type: decimal, min: -90, max: 90, places: 5}
      lon: {type: decimal, min: -180, max: 180, places: 5}
      # Admin is the code of the state or province. It is text: 1 and 01 differ.
      admin: {type: string, max: 15}
      name: {type: string, max: 200}
  # A Place is what it takes to print where a city is.
  Place:
    fields:
      country: Country
      admin: {type: string, max: 15}
      name: {type: string, max: 200}

collections:
  Cities:
    kind: map
    version: 1
    key: CityID
    value: City
    capacity: 140_000
    storage: buckets
  Places:
    kind: map
    version: 1
    key: CityID
    value: Place
    capacity: 140_000
    storage: buckets
