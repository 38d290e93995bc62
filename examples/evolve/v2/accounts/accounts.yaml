package: accounts

keys:
  UserID: uint32

records:
  Profile:
    fields:
      logins: uint24
      verified: bool
      name: {type: string, max: 40}

collections:
  Profiles:
    kind: map
    version: 2
    key: UserID
    value: Profile
    capacity: 20_000
    storage: buckets
