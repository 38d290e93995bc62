# Package fields has every type of field, most of them off a byte boundary.
package: fields

enums:
  Size: {bits: 3, values: [S, M, L]}

records:
  Fixed:
    fields:
      flag: bool
      small: uint3
      whole: uint64
      signed: int13
      least: int64
      single: float32
      double: float64
      price: {type: decimal, min: 0.01, max: 999.99, places: 2}
      debt: {type: decimal, min: -500, max: -1, places: 0}
      seen: {type: time, unit: s}
      id: uuid
      size: Size
      code: {type: string, size: 3}
      digest: {type: bytes, size: 4}
      scores: {type: int5, count: 3}
      rating: {type: uint4, optional: true}
      sizes: {type: Size, count: 2, optional: true}
  Variable:
    fields:
      title: {type: string, max: 300}
      born: {type: time, unit: d, optional: true}
      photo: {type: bytes, max: 100}
  # No collection stores this one, and it is tested all the same.
  Unstored:
    fields:
      size: Size

collections:
  Rows: {kind: array, version: 1, key: int32, value: Fixed, capacity: 10_000}
  Documents: {kind: map, version: 1, key: uuid, value: Variable, capacity: 10_000}
