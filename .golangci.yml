version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      check:
        - switch
        - map
      default-signifies-exhaustive: false
    nolintlint:
      require-explanation: true
      require-specific: true
    usestdlibvars:
      http-method: false # a repository's methods Get and Delete are not HTTP's
    misspell:
      mode: restricted # comments only: tests misspell on purpose
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/shardgen/shardgen

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
