# What the gateway does not pass of the MCP conformance suite, and why. Every other scenario must pass.

# Scenarios for features that the gateway does not declare, by the start of their names.
not_offered: [completion-, elicitation-, input-required-, logging-, prompts-, resources-, sep-2164-resource-]

# Checks that fail or warn in the remaining scenarios.
"2025-11-25":
  tools-call-sampling: A server's request for sampling is not relayed, since it would reach the agent's model unchecked.
  tools-call-elicitation: A server's request for input is not relayed, since the answer would reach it unchecked.
  tools-call-with-logging: A server's log messages are not relayed.
"2026-07-28":
  sep-2575-server-rejects-undeclared-capability: &sampling >-
    The tool needs sampling. The gateway is the server's client and never offers that, so the outcome is a tool
    error and not the protocol error -32021, which would tell the agent that declaring the capability helps.
  sep-2575-missing-capability-http-400: *sampling
  sep-2575-server-sends-tools-list-changed-on-subscription: >-
    A warning. The check has the server add a tool. The gateway lists only the catalog's tools, so its list has not changed.
  sep-2243-server-no-xmcp-tool: &headers >-
    Not testable. The gateway takes x-mcp-header out of the schemas that it lists, since only the body is checked.
  sep-2243-server-decode-base64: *headers
  sep-2243-server-validate-param-match: *headers
  sep-2243-server-reject-invalid-param-chars: *headers
  sep-2243-server-reject-param-mismatch: *headers
  sep-2549-prompts-list-caching-hints: &undeclared >-
    The check lists prompts or resources although the gateway declares neither, and gets "method not found".
  sep-2549-resources-list-caching-hints: *undeclared
  sep-2549-resources-templates-list-caching-hints: *undeclared
