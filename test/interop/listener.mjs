// Usage: listener.mjs v1|v2 [BRIDGE]. Prints the tools' names as a line of JSON, at the start and
// whenever the official TypeScript client hears that they have changed. It ends when none are left.
import { connect } from "./connect.mjs";

const [line, bridge] = process.argv.slice(2);
const show = (tools) => console.log(JSON.stringify(tools.map((tool) => tool.name)));
const emptied = Promise.withResolvers();

function onChanged(error, tools) {
  if (error) return emptied.reject(error);
  show(tools);
  if (tools.length === 0) emptied.resolve();
}

const client = await connect(line, bridge, { listChanged: { tools: { onChanged } } });
show((await client.listTools()).tools);
await emptied.promise;
await client.close();
