// Makes the site in target/web, from the module and its bindings in target/bindings.
//
// Each page holds its own style and scripts, so that a copy of it with the module inside plays with no server.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @type {(data: string | Buffer, encoding: "hex" | "base64") => string} */
const hash = (data, encoding) => createHash("sha256").update(data).digest(encoding);

/** @type {(entry: string, constants?: Record<string, string | number>) => string} */
function bundle(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const options = { entryPoints: [beside(entry)], bundle: true, minify: true, target: "es2023", define };
  return buildSync({ ...options, write: false }).outputFiles[0].text;
}

// The page unpacks the module itself, so that a host need not compress it. Its name changes with it, so a cache cannot mix versions.
const module = gzipSync(readFileSync(beside("../target/bindings/pulsefield_bg.wasm")), { level: 9 });
const moduleName = `module-${hash(module, "hex").slice(0, 12)}.bin`;
const worker = bundle("src/worker/main.ts");
const script = bundle("src/page/main.ts", { MODULE_NAME: moduleName, MODULE_BYTES: module.length, WORKER: worker });
const style = bundle("src/page/style.css");

// The browser itself then refuses any other script, and any request to another host.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${hash(script, "base64")}' 'wasm-unsafe-eval'`,
  `style-src 'sha256-${hash(style, "base64")}'`,
  "worker-src blob:",
  "connect-src 'self' data:",
  "img-src data:",
].join("; ");

const site = beside("../target/web/");
rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
writeFileSync(site + moduleName, module);
for (const [name, role] of [
  ["index.html", "workbench"],
  ["player.html", "player"],
]) {
  /** @type {Record<string, string>} */
  const parts = { policy, role, script, style };
  const template = readFileSync(beside("src/page/page.html"), "utf8");
  writeFileSync(
    site + name,
    template.replace(/\{\{(\w+)\}\}/g, (_, part) => parts[part]),
  );
}
console.log(`The site is in target/web. Its module is ${(module.length / 1e6).toFixed(2)} MB, gzipped.`);
