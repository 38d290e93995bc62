package: debian

enums:
  Architecture: {bits: 4, values: [all, amd64]}
  Priority: {bits: 3, values: [required, important, standard, optional, extra]}
  # An Operator compares a dependency's version with the one that is installed.
  Operator:
    bits: 3
    values:
      - {label: "<<", name: Before}
      - {label: "<=", name: AtMost}
      - {label: "=", name: Exactly}
      - {label: ">=", name: AtLeast}
      - {label: ">>", name: After}

records:
  # A Package is one binary package of Debian, without its name.
  Package:
    json: true
    extensible: true
    fields:
      version: {type: string, max: 100}
      architecture: Architecture
      section: {type: string, max: 40}
      priority: Priority
      summary: {type: string, max: 1000}
      homepage: {type: string, max: 500, optional: true}
      size: Size
      md5: {type: hex, size: 16}
      depends: {list: Dependency, max: 1000}
      tags: {list: {type: string, max: 60}, max: 100}
  Size:
    fields:
      # Download is in bytes.
      download: varuint
      installed_kib: {type: varuint, optional: true}
  # A Dependency has both an operator and a version, or neither.
  Dependency:
    fields:
      name: {type: string, max: 100}
      op: Operator
      version: {type: string, max: 100}

collections:
  # Packages is keyed by name.
  Packages: {kind: map, version: 1, key: string, value: Package, capacity: 65_000, codebook: packages.codebook}
