version: "2"

run:
  build-tags: [browser, postgres, recorded, installed, upgrade, exact]

linters:
  default: standard
  enable:
    - bodyclose # a response body left open leaks a connection
    - durationcheck # a duration multiplied by a duration
    - errorlint # wrapped errors compared with == or a type switch
    - gocheckcompilerdirectives # a mistyped //go:embed is silently ignored
    - gochecknoinits # no registration behind the reader's back
    - godox # unfinished work belongs in the issue tracker
    - nolintlint # every exemption names its linter and its reason
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush, os.Remove and printing

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
