version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
    depguard:
      # A folder imports only from those before it: grants, prompts, intent, broker, approvals, api, cmd.
      rules:
        grants:
          files: ["**/grants/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/prompts
            - pkg: github.com/remit/remit/intent
        prompts:
          files: ["**/prompts/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/intent
        planner:
          files: ["**/grants/**", "**/prompts/**", "**/intent/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/broker
        broker:
          files: ["**/grants/**", "**/prompts/**", "**/intent/**", "**/broker/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/approvals
        approvals:
          files: ["**/grants/**", "**/prompts/**", "**/intent/**", "**/broker/**", "**/approvals/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/api
        api:
          files: ["**/grants/**", "**/prompts/**", "**/intent/**", "**/broker/**", "**/approvals/**", "**/api/**", "!**/consoletest/**", "!$test"]
          deny:
            - pkg: github.com/remit/remit/cmd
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
      - {path: broker/task/step.go, text: '\)\.apply - result', linters: [unparam]}
formatters:
  enable: [gofmt]
