package: clash
enums:
  Blood: {bits: 4, values: [A+, A-, O, O]}
records:
  Person:
    fields:
      user_id: uint8
      userID: uint8
  OpenPeople:
    fields:
      age: uint7
collections:
  People: {kind: map, version: 1, key: uint32, value: uint8, capacity: 10}
