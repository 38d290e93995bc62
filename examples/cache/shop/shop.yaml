package: shop

keys:
  ProductID: uint32

records:
  Product:
    fields:
      cents: uint24
      name: {type: string, max: 100}
      description: {type: string, max: 500}

collections:
  # Products is in front of the shop's database. It is tiny, so that the example fills it.
  Products: {kind: cache, version: 1, key: ProductID, value: Product, max_memory: 64KiB, ttl: 10m}
