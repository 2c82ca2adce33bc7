// Runs the MCP conformance suite against REMIT_MCP_URL, with the suite's own arguments.
import http from "node:http";
import { once } from "node:events";
import { register } from "node:module";

// The suite imports fs.globSync, which Node 20 lacks and its server scenarios never call.
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const fs = moduleOf(`import fs from "node:fs"; export * from "node:fs"; export default fs; export const globSync = fs.globSync;`);
register(moduleOf(`export const resolve = (name, context, next) => next(name === "fs" ? ${JSON.stringify(fs)} : name, context);`));

// It cannot send a bearer token either, so a proxy adds that and changes nothing else.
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
