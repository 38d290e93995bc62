package: partitions

keys:
  DailyKey: string

collections:
  Timeless: {kind: hll, version: 1, key: uuid, partition: {site: string}, retention: 35d}
  TwoClocks: {kind: hll, version: 1, key: uuid, partition: {day: day, hour: hour}}
  Weekly: {kind: hll, version: 1, key: uuid, partition: {week: week}}
  Unitless: {kind: hll, version: 1, key: uuid, partition: {day: day}, retention: 35}
  Daily: {kind: hll, version: 1, key: uuid, partition: {day: day}}
