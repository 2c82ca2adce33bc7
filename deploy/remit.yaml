# Every replica of the full stack has this config.
listen: "0.0.0.0:8080"
data_dir: /var/lib/remit
catalogs: [catalog.yaml]
model: {name: gpt-6-luna, reasoning_effort: none, api_key_env: OPENAI_API_KEY, context_tokens: 128000}
accounts_key_env: ACCOUNTS_KEY
database: {url_env: DATABASE_URL}
openfga: {url: "http://openfga:8080", store: remit, token_env: OPENFGA_TOKEN}
nats: {url: "nats://nats:4222", user: remit, password_env: NATS_REMIT_PASSWORD}
principals:
  - {name: orchestrator, role: orchestrator, token_env: ORCHESTRATOR_TOKEN}
  - {name: admin, role: admin, token_env: ADMIN_TOKEN}
  - {name: observer, role: observer, token_env: OBSERVER_TOKEN}
