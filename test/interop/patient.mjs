// Usage: patient.mjs v1|v2 OPTIONS [BRIDGE]. Calls echo with the official TypeScript client, asking for progress, under
// the given request options. Prints the result's text or the error's, and stays connected until its input closes.
import { once } from "node:events";

import { connect } from "./connect.mjs";

const [line, given, bridge] = process.argv.slice(2);
const client = await connect(line, bridge);
const call = { name: "echo", arguments: { message: "hi" } };
const options = { ...JSON.parse(given), onprogress() {} };
const reply = line === "v1" ? client.callTool(call, undefined, options) : client.callTool(call, options);
console.log(await reply.then(({ content }) => content[0].text, String));
await once(process.stdin.resume(), "end");
await client.close();
