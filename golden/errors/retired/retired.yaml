package: evolved

enums:
  Tier: {bits: 4, values: [platinum, {label: copper, was: bronze}, gold]}

records:
  Account:
    fields:
      active: bool
      logins: {type: uint20, was: visits}
      tier: Tier

collections:
  Accounts: {kind: map, version: 2, oldest_version: 3, key: uint64, value: Account, capacity: 1000}
