// Usage: client.mjs v1|v2 CALLS [BRIDGE]. Makes the calls with the official TypeScript client, over HTTP or
// through the given remit binary's bridge, and prints the tools' names and the results as JSON.
import { connect } from "./connect.mjs";

const [line, calls, bridge] = process.argv.slice(2);
const client = await connect(line, bridge);
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const [name, args] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: args }));
}
console.log(JSON.stringify({ tools, results, revision: client.getNegotiatedProtocolVersion?.() }));
await client.close();
