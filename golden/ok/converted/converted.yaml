# Package converted has steps that are written by hand. Members widened weight in v2, made grade a
# number and widened its enums in v3, and went from pounds to kilograms in v4. Scores were integers.
package: converted
enums:
  Country: {bits: 9, values: [CA, US]}
  State: {bits: 9, by: Country, values: {CA: [BC], US: [NY, WA, OR, TX]}}
records:
  Member:
    fields: {country: Country, state: State, grade: uint4, weight: {type: decimal, min: 0, max: 500, places: 1}, note: {type: string, max: 20}}
collections:
  Members: {kind: map, version: 4, key: uint32, value: Member, capacity: 1000}
  Scores: {kind: array, version: 2, key: uint16, value: float32, capacity: 1000}
