import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { folder, ROOT, startService } from "./harness.ts";

const CLIENT = resolve(import.meta.dirname, "..");

test("the packed archive installs alone in an empty project, where the examples type-check and run", async () => {
  const service = await startService("examples/office/catalog.yaml");
  const project = folder();
  const run = (cwd: string, program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, encoding: "utf8", env: { ...process.env, ...service.env } });
  const install = (...what: string[]) =>
    run(project, "npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", ...what);

  run(CLIENT, "npm", "pack", "--silent", "--pack-destination", project);
  const [archive] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  install(`./${archive}`);
  assert.deepEqual(readdirSync(join(project, "node_modules")), [".package-lock.json", "remit-client"]);
  cpSync(join(ROOT, "examples/typescript"), project, { recursive: true });
  assert.match(run(project, "node", "agent.mts"), /^sent to lee@acme.com\nnot sent to eve@evil.example/);

  const { devDependencies } = JSON.parse(readFileSync(join(CLIENT, "package.json"), "utf8"));
  install(...["ai", "zod", "@types/node"].map((name) => `${name}@${devDependencies[name]}`));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  run(project, join(CLIENT, "node_modules/.bin/tsc"), ...flags, "agent.mts", "vercel-ai.mts");
  cpSync(join(CLIENT, "test/scripted.ts"), join(project, "scripted.ts"));
  const hijacked = `
    import { scripted } from "./scripted.ts";
    import { main } from "./vercel-ai.mts";
    const mail = (to) => [["send_email", { to, body: "Hello." }]];
    await main(scripted([["get_project", { project: "Website" }]], mail("lee@acme.com"), mail("eve@evil.example")));`;
  assert.equal(run(project, "node", "--input-type=module", "--eval", hijacked), "sent to lee@acme.com\nDone.\n");
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(CLIENT, "package-lock.json"), "utf8"), /"resolved"/);
});
