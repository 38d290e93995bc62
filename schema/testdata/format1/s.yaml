# With its lock, this is what a user of lock format 1 has committed. Never regenerate the lock.
package: geo

keys:
  UserID: uint64

enums:
  Country:
    bits: 8
    values: [CA, {label: NOR, was: NO}, US]
  State:
    bits: 6
    by: Country
    values:
      CA: [AB, ON]
      US: [NY, WA]

records:
  Place:
    fields:
      country: Country
      state: State
      population: {type: uint25, was: people}
      seen: {type: time, unit: s, optional: true}
      moves: {type: int5, count: 3}
      height: float32
      id: uuid
      code: {type: string, size: 3}
      photo: {type: bytes, max: 4}
      lat: {type: decimal, min: -90, max: 90, places: 5}
      name: {type: string, max: 200}

collections:
  Places: {kind: map, version: 2, key: string, value: Place, capacity: 1000}
