# Package cache had another page at version 1, to which no conversion is generated.
package: cache

keys:
  Search: {fields: {site: uint16, words: string}}

records:
  Page:
    extensible: true
    fields:
      status: {type: string, max: 20}
      body: {type: string, max: 64KiB}

collections:
  Pages: {kind: cache, version: 2, key: string, value: Page, max_memory: 2GiB, ttl: 10m, codebook: pages.codebook}
  Results: {kind: cache, version: 1, key: Search, value: {list: uint32, max: 20}, max_memory: 64KiB, ttl: 1s}
