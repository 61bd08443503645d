version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    misspell:
      ignore-rules: [neighbour, neighbours, colour, colours, behaviour]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
