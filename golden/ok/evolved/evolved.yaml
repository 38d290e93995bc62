# Package evolved has a past, which its lock remembers: version 1 had a narrower field under another
# name, and the labels bronze, silver and gold.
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
  Accounts: {kind: map, version: 2, key: uint64, value: Account, capacity: 1000}
