# Package older is the release before package app: it writes the layouts that app migrates from.
package: older

enums:
  Country: {bits: 4, values: [US, SU, NO, Burma]}
  State:
    bits: 3
    by: Country
    values:
      US: [WA, NY]
      NO: [Oslo]

records:
  Account:
    fields:
      country: Country
      logins: uint12
      trial: bool
  Place:
    fields:
      country: Country
      state: State
      visits: uint12

collections:
  Accounts: {kind: map, version: 1, key: uint32, value: Account, capacity: 8, shard_size: 2}
  Places: {kind: array, version: 1, key: uint32, value: Place, capacity: 16, shard_size: 4}
