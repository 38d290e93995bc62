# A second schema shares the package.
package: bare

collections:
  Likes: {kind: map, version: 1, key: string, value: uint24, capacity: 1000}
