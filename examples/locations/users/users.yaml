package: users

keys:
  UserID: uint64

enums:
  # A Country is an ISO 3166-1 code.
  Country:
    bits: 8
    values_file: countries.txt
  # A State is an ISO 3166-2 subdivision of Canada or the United States.
  State:
    bits: 8
    by: Country
    values_file: states.txt

records:
  # A Location takes two bytes.
  Location:
    fields:
      country: Country
      state: State

collections:
  Locations:
    kind: array
    version: 1
    key: UserID
    value: Location
    capacity: 750_000_000
