// The conformance cases: each is dropped on the page and stepped there, and its link must hold what the desktop computes.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { native, root, useSite } from "./support.js";

const CASES = join(root, "tests/cases");

/** Each case's files, with the one to open first, and the desktop's report on its end. */
function* cases(folder) {
  for (const line of readFileSync(join(CASES, "pulse/cases.jsonl"), "utf8").trim().split("\n")) {
    // A snapshot carries the case's weights and nova.
    const { name, flags, counts } = JSON.parse(line);
    const start = join(folder, `${name}.pfs`);
    native(join(CASES, `pulse/${name}.start.rle`), 0, ...flags, "--out", start);
    yield { files: [start], end: native(start, counts.step) };
  }
  for (const kind of ["rules", "extended", "corners"]) {
    for (const name of readdirSync(join(CASES, kind)).filter((name) => name.endsWith(".rules"))) {
      const file = (ending) => join(CASES, kind, name.replace(/rules$/, ending));
      yield { files: [file("start.toml"), file("rules")], end: native(file("end.toml")) };
    }
  }
}

for (const [graphics, backend] of [
  ["WebGPU", "gpu"],
  ["WebGL2", "cpu"],
]) {
  describe(`with ${graphics}`, () => {
    const site = useSite(graphics);

    test(`every case gives the desktop's digest on ${backend}`, async (context) => {
      // SwiftShader's time goes by the pixel.
      const visitor = await site.visitor(context, { viewport: { width: 240, height: 220 } });
      const window = await visitor.open(`?size=8&paused&backend=${backend}`);
      await window.titled(/paused/);
      let passed = 0;
      for (const { files, end } of cases(site.folder)) {
        await window.drop(...files);
        await window.titled(new RegExp(`^${basename(files[0])} - `));
        await window.goTo(end.step);
        assert.equal(await window.digest(), end.digest, files[0]);
        passed += 1;
      }
      assert.equal(passed, 126);
    });
  });
}
