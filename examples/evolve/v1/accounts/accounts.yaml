package: accounts

keys:
  UserID: uint32

records:
  Profile:
    fields:
      logins: uint24
      name: {type: string, max: 40}

collections:
  Profiles:
    kind: map
    version: 1
    key: UserID
    value: Profile
    capacity: 2_000
    storage: buckets
