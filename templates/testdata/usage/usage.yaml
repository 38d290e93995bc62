package: usage

keys:
  SessionID: uuid

enums:
  Country:
    bits: 8
    values: [CA, NO, US]
  State:
    bits: 6
    by: Country
    values:
      CA: [AB, ON]
      US: [CA, WA]

records:
  Location:
    fields:
      country: Country
      state: State
  City:
    fields:
      country: Country
      population: uint25
      lat: {type: decimal, min: -90, max: 90, places: 5}
      lon: {type: decimal, min: -180, max: 180, places: 5}
      founded: {type: time, unit: d, optional: true}
      name: {type: string, max: 200}
  Trip:
    json: true
    fields:
      driver id: SessionID
      note: {type: string, max: 9, optional: true}
      stops: {list: Stop, max: 4}
      ends: {type: Location, count: 2}
      seats: {list: uint4, max: 4}
      riders: {set: int16, max: 3}
      from: ip
      photo: {type: bytes, max: 9, optional: true}
      extra: {type: json, max: 20}
  Stop:
    fields:
      city_name: {type: string, max: 4}
      minutes: {type: varuint, optional: true}

collections:
  Sessions: {kind: map, version: 1, key: SessionID, value: Location, capacity: 1000}
