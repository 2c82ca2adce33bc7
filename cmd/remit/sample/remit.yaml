# Relative paths start from this file. `remit doctor` tests all that it names.
listen: 127.0.0.1:8080
data_dir: data
catalogs: [catalog.yaml]

# Any OpenAI-compatible endpoint. Saved plans work without one.
model:
  base_url: https://api.openai.com/v1
  name: gpt-4.1-mini
  api_key_env: OPENAI_API_KEY

# Port 0 is a free one, which the log names. Give a port, such as 4222, once an approval UI connects.
nats: {listen: "127.0.0.1:0"}

# With no principals, the first start makes a token for each role in data/tokens.json,
# and the other commands find them there.
# principals:
#   - {name: orchestrator, role: orchestrator, token_env: ORCHESTRATOR_TOKEN}
#   - {name: anne, role: approver, token_env: ANNE_TOKEN}

# The ceiling: no plan and no approval goes past it.
policy:
  max_ttl: 1h
  # auto_approve: [read]
  # deny_tools: [delete_project]
  # allow_values: {email: ["*@example.com"]}
