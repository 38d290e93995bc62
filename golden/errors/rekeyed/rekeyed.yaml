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
  Accounts: {kind: map, version: 2, key: uuid, value: Account, capacity: 1000}
