// Chrome's compiler refuses some WGSL that naga takes. The library's own tests leave each variant of each shader in target/shaders.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, useSite } from "./support.js";

const site = useSite("WebGPU");

function shadersIn(folder) {
  const names = readdirSync(join(root, folder), { recursive: true }).filter((name) => name.endsWith(".wgsl"));
  return names.map((name) => ({ name, code: readFileSync(join(root, folder, name), "utf8") }));
}

test("every shader passes Chrome's compiler", async (context) => {
  const variants = shadersIn("target/shaders");
  const isUsed = ({ code }) => variants.some((variant) => variant.code.includes(code.split("\n")[0]));
  assert.deepEqual(
    shadersIn("shaders")
      .filter((file) => !isUsed(file))
      .map(({ name }) => name),
    [],
  );

  const { page } = await (await site.visitor(context)).open("?size=8&paused");
  const complaints = await page.evaluate(
    async (variants) => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      const complain = async ({ name, code }) => {
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        return messages
          .filter(({ type }) => type === "error")
          .map((error) => `${name}:${error.lineNum}: ${error.message}`);
      };
      return (await Promise.all(variants.map(complain))).flat();
    },
    [...variants, { name: "control", code: "const a = 1u << 2u | 3u;" }],
  );
  assert.deepEqual(
    complaints.filter((line) => !line.startsWith("control")),
    [],
  );
  assert.equal(complaints.length, 1, "the compiler is not as strict as it was");
});
