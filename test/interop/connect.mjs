const { REMIT_MCP_URL, REMIT_TASK_TOKEN } = process.env;

// Gives the official TypeScript client of the line v1 or v2, over HTTP or through the given remit binary's bridge.
export async function connect(line, bridge, options = {}) {
  const modules = {
    v1: ["index.js", "streamableHttp.js", "stdio.js"].map((file) => `@modelcontextprotocol/sdk/client/${file}`),
    v2: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
  }[line];
  const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

  const negotiation = line === "v2" ? { versionNegotiation: { mode: "auto" } } : {};
  const client = new sdk.Client({ name: "interop", version: "1" }, { ...negotiation, ...options });
  await client.connect(
    bridge
      ? new sdk.StdioClientTransport({ command: bridge, args: ["bridge"], env: { REMIT_MCP_URL, REMIT_TASK_TOKEN } })
      : new sdk.StreamableHTTPClientTransport(new URL(REMIT_MCP_URL), {
          requestInit: { headers: { Authorization: `Bearer ${REMIT_TASK_TOKEN}` } },
        }),
  );
  return client;
}
