package: breaking

enums:
  Tier: {bits: 5, values: [bronze, silver, gold]}

records:
  Account:
    fields:
      tier: Tier
      visits: uint16
      active: bool

collections:
  Accounts: {kind: map, version: 1, key: uint32, value: Account, capacity: 1000}
