package: misspelt
keys:
  UserID: uint46
enums:
  Country: {bits: 8, values: [DE, NO]}
records:
  Person:
    fields:
      country: Cuontry
      name: {type: string, mx: 20}
collections:
  People: {kind: mpa, version: 1, key: uint32, value: Person, capacity: 10}
  Homes: {kind: map, version: 1, key: uint32, value: Country, capacty: 10}
