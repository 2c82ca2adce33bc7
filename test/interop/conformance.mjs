// Runs the MCP conformance suite against REMIT_MCP_URL, with the suite's own arguments.
import http from "node:http";
import { once } from "node:events";

// The suite cannot send a bearer token, so a proxy adds that and changes nothing else.
const proxy = http.createServer((request, response) => {
  const headers = [...request.rawHeaders, "Authorization", `Bearer ${process.env.REMIT_TASK_TOKEN}`];
  const onward = http.request(process.env.REMIT_MCP_URL, { method: request.method, headers }, (reply) => {
    response.writeHead(reply.statusCode, reply.rawHeaders).flushHeaders();
    reply.pipe(response);
  });
  response.on("close", () => onward.destroy());
  request.pipe(onward).on("error", () => response.destroy());
});
await once(proxy.listen(0, "127.0.0.1").unref(), "listening");

process.argv.push("--url", `http://127.0.0.1:${proxy.address().port}/mcp`);
await import("./node_modules/@modelcontextprotocol/conformance/dist/index.js");
