version: "2"
run:
  build-tags: [hosts]
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
    depguard:
      # The layers are in order, from the lowest. Each may import only those before it.
      rules:
        plumbing:
          files: ["${base-path}/internal/display/**", "${base-path}/internal/lexical/**", "${base-path}/internal/located/**", "${base-path}/internal/group/**", "${base-path}/internal/schema/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/grants
            - pkg: github.com/remit/remit/internal/document
            - pkg: github.com/remit/remit/prompts
            - pkg: github.com/remit/remit/intent
            - pkg: github.com/remit/remit/internal/importer
            - pkg: github.com/remit/remit/internal/oauth
            - pkg: github.com/remit/remit/internal/upstream
            - pkg: github.com/remit/remit/broker
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        grants:
          files: ["${base-path}/grants/**", "${base-path}/internal/document/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/prompts
            - pkg: github.com/remit/remit/intent
            - pkg: github.com/remit/remit/internal/importer
            - pkg: github.com/remit/remit/internal/oauth
            - pkg: github.com/remit/remit/internal/upstream
            - pkg: github.com/remit/remit/broker
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        prompts:
          files: ["${base-path}/prompts/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/intent
            - pkg: github.com/remit/remit/internal/importer
            - pkg: github.com/remit/remit/internal/oauth
            - pkg: github.com/remit/remit/internal/upstream
            - pkg: github.com/remit/remit/broker
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        intent:
          files: ["${base-path}/intent/**", "!$test"]
          # The evaluation replays tasks through the state machine, which is pure.
          list-mode: lax
          allow: [github.com/remit/remit/broker/task]
          deny:
            - pkg: github.com/remit/remit/internal/importer
            - pkg: github.com/remit/remit/internal/oauth
            - pkg: github.com/remit/remit/internal/upstream
            - pkg: github.com/remit/remit/broker
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        servers:
          files: ["${base-path}/internal/importer/**", "${base-path}/internal/oauth/**", "${base-path}/internal/upstream/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/broker
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        broker:
          files: ["${base-path}/broker/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/approvals
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
            - pkg: github.com/remit/remit/internal/importer
            - pkg: github.com/remit/remit/internal/upstream
            - pkg: github.com/remit/remit/broker/problem
        approvals:
          files: ["${base-path}/approvals/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/api
            - pkg: github.com/remit/remit/internal/httpx
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        api:
          files: ["${base-path}/api/**", "${base-path}/internal/httpx/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/internal/config
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        hookclient:
          files: ["${base-path}/internal/hookclient/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/remit/remit/internal/display]
        config:
          files: ["${base-path}/internal/config/**", "${base-path}/internal/hostsetup/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/internal/service
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        service:
          files: ["${base-path}/internal/service/**", "${base-path}/internal/ondemand/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/cmd
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        cmd:
          files: ["${base-path}/cmd/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/test
            - pkg: github.com/remit/remit/examples
        statuses:
          files: ["${base-path}/broker/**", "${base-path}/approvals/**", "!${base-path}/broker/auth/oidc.go", "!${base-path}/approvals/webhook/**", "!$test"]
          deny:
            - {pkg: net/http, desc: only api/status gives a fault its HTTP status}
        pure:
          files: ["${base-path}/grants/**", "${base-path}/broker/task/**", "!${base-path}/grants/fga/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: the decision does no I/O}
            - {pkg: net/http, desc: the decision does no I/O}
            - {pkg: github.com/remit/remit/grants/fga, desc: the decision does no I/O}
            - {pkg: github.com/remit/remit/broker/store, desc: the decision does no I/O}
        openfga:
          files: ["!**/grants/fga/**", "!$test"]
          deny:
            - {pkg: github.com/openfga, desc: grants/fga is the only OpenFGA client}
        nats:
          files: ["!**/approvals/**", "!**/examples/**", "!**/remittest/**", "!$test"]
          deny:
            - {pkg: github.com/nats-io, desc: approvals is the only NATS client}
  exclusions:
    presets: [std-error-handling]
    rules:
      # An event's method has the signature of its interface.
      - {path: broker/task/, text: '\)\.apply - result', linters: [unparam]}
formatters:
  enable: [gofmt]
