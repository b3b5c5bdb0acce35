version: "2"

run:
  build-tags: [browser, postgres, recorded, installed, upgrade, exact]

linters:
  default: standard
  enable:
    - bodyclose # a response body left open leaks a connection
    - depguard # the direction of imports; see docs/code.md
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
    depguard:
      rules:
        databases:
          files: ["!**/store/internal/**", "!**/internal/pgtest/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: only the store uses a database }
            - { pkg: github.com/jackc/pgx, desc: only the store uses a database }
        discord:
          files: ["!**/bot/discord/**", "!**/internal/discordtest/**", "!$test"]
          deny: [{ pkg: github.com/bwmarrin/discordgo, desc: only an adapter uses its platform's library }]
        telegram:
          files: ["!**/bot/telegram/**", "!**/internal/telegramtest/**", "!$test"]
          deny: [{ pkg: github.com/go-telegram-bot-api, desc: only an adapter uses its platform's library }]
        # Each layer lists what it may import of the project. A name that ends in $ leaves out the packages below it.
        engine:
          files: ["**/engine/**", "!$test"]
          list-mode: lax
          deny: &project [{ pkg: chat2048/, desc: "imports point one way: see docs/code.md" }]
          allow: [chat2048/engine]
        render:
          files: ["**/render/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [chat2048/engine$, chat2048/render]
        store:
          files: ["**/store/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [chat2048/engine$, chat2048/store]
        games:
          files: ["**/internal/games/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [chat2048/engine$, chat2048/store$, chat2048/bot/internal/games/]
        ledger:
          files: ["**/games/ledger/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: chat2048/bot/internal/games, desc: "see the order in package games" }]
          allow: [chat2048/bot/internal/games/refuse]
        groups:
          files: ["**/games/groups/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: chat2048/bot/internal/games, desc: "see the order in package games" }]
          allow: [chat2048/bot/internal/games/refuse, chat2048/bot/internal/games/ledger]
        ranking:
          files: ["**/games/ranking/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: chat2048/bot/internal/games, desc: "see the order in package games" }]
          allow: [chat2048/bot/internal/games/refuse, chat2048/bot/internal/games/ledger, chat2048/bot/internal/games/groups]
        play:
          files: ["**/games/play/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: chat2048/bot/internal/games, desc: "see the order in package games" }]
          allow: [chat2048/bot/internal/games/refuse, chat2048/bot/internal/games/ledger, chat2048/bot/internal/games/groups, chat2048/bot/internal/games/ranking]
        delivery:
          files: ["**/internal/delivery/**", "!$test"]
          deny:
            - { pkg: chat2048/bot/internal/commands, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/views, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/coach, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games$, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games/play, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games/contest, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games/ranking, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games/groups, desc: "imports point one way: see docs/code.md" }
        coach:
          files: ["**/internal/coach/**", "!$test"]
          deny:
            - { pkg: chat2048/bot/internal/commands, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/views, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/delivery, desc: "imports point one way: see docs/code.md" }
        views:
          files: ["**/internal/views/**", "!$test"]
          deny:
            - { pkg: chat2048/bot/internal/commands, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/delivery, desc: "imports point one way: see docs/code.md" }
        adapters:
          files: ["**/bot/discord/**", "**/bot/telegram/**", "**/bot/web/**", "!$test"]
          deny:
            - { pkg: chat2048/bot$, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/store, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/commands, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/views, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/coach, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/games, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/internal/delivery, desc: "imports point one way: see docs/code.md" }
        bot:
          files: ["**/bot/*.go", "**/bot/app/**", "**/bot/internal/**", "!$test"]
          deny:
            - { pkg: chat2048/bot/discord, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/telegram, desc: "imports point one way: see docs/code.md" }
            - { pkg: chat2048/bot/web, desc: "imports point one way: see docs/code.md" }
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
