// Usage: client.mjs v1|v2 CALLS [BRIDGE]. Makes the calls with the official TypeScript client, over HTTP or
// through the given remit binary's bridge, and prints the tools' names and the results as JSON.
const [line, calls, bridge] = process.argv.slice(2);
const { REMIT_MCP_URL, REMIT_TASK_TOKEN } = process.env;

const modules = {
  v1: ["index.js", "streamableHttp.js", "stdio.js"].map((file) => `@modelcontextprotocol/sdk/client/${file}`),
  v2: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
}[line];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const client = new sdk.Client({ name: "interop", version: "1" }, line === "v2" ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(
  bridge
    ? new sdk.StdioClientTransport({ command: bridge, args: ["bridge"], env: { REMIT_MCP_URL, REMIT_TASK_TOKEN } })
    : new sdk.StreamableHTTPClientTransport(new URL(REMIT_MCP_URL), {
        requestInit: { headers: { Authorization: `Bearer ${REMIT_TASK_TOKEN}` } },
      }),
);
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const [name, args] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: args }));
}
console.log(JSON.stringify({ tools, results, revision: client.getNegotiatedProtocolVersion?.() }));
await client.close();
