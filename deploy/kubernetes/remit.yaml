# kubectl create secret generic remit --from-env-file FILE gives it these variables.
listen: "0.0.0.0:8080"
public_url: https://remit.example.com
data_dir: /var/lib/remit
shutdown_delay: 5s
catalogs: [catalog.yaml]
model: {name: gpt-6-luna, reasoning_effort: none, api_key_env: OPENAI_API_KEY, context_tokens: 128000}
accounts_key_env: ACCOUNTS_KEY
database: {url_env: DATABASE_URL}
openfga: {url: "http://openfga:8080", store: remit, token_env: OPENFGA_TOKEN}
nats: {url: "nats://nats:4222", user: remit, password_env: NATS_REMIT_PASSWORD, stream_replicas: 3}
oidc: {issuer: "https://login.example.com", client_id: remit, client_secret_env: OIDC_CLIENT_SECRET, admin_groups: [remit-admins]}
principals:
  - {name: orchestrator, role: orchestrator, token_env: ORCHESTRATOR_TOKEN}
  - {name: observer, role: observer, token_env: OBSERVER_TOKEN}
