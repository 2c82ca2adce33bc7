# The service for the go, python, langchain and openai-agents examples. They bring saved plans, so it needs no model.
catalogs: [catalog.yaml]
nats: {listen: "127.0.0.1:0"}
principals:
  - {name: orchestrator, role: orchestrator, token_env: REMIT_TOKEN}
