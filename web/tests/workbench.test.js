// What a visitor does, with WebGPU and without.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { native, program, root, useSite } from "./support.js";

/** A picture's or a film's frames, as ffmpeg decodes them into RGB. */
function decode(path) {
  const flags = ["-v", "error", "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  return execFileSync("ffmpeg", flags, { maxBuffer: 1 << 28 });
}

/** The mean difference between two runs of bytes that are equally long. */
function difference(one, other) {
  assert.equal(one.length, other.length);
  return one.reduce((sum, byte, index) => sum + Math.abs(byte - other[index]), 0) / one.length;
}

for (const [graphics, backend] of [
  ["WebGPU", "gpu"],
  ["WebGL2", "auto"],
]) {
  describe(`with ${graphics}`, () => {
    const site = useSite(graphics);

    test("a scene is painted on, stepped back, sent as a link and saved", async (context) => {
      const visitor = await site.visitor(context);
      const window = await visitor.open(`?input=life&backend=${backend}&paused`);
      await window.titled(/^life - step 0 - paused/);
      if (graphics === "WebGL2") await window.notice(/no WebGPU/);
      await window.goTo(30);
      assert.equal(await window.digest(), native("life", 30).digest);

      await window.press("d");
      await window.drag([200, 110], [330, 130]);
      await window.titled(/^\*life/);
      const painted = await window.link();
      assert(native(painted).population > native("life", 30).population + 50);
      await window.press("Space", "Space", "Space", "Backspace");
      await window.titled(/step 32 /);
      const [link, { digest }] = [await window.link(), native(painted, 2)];
      assert(link.startsWith(`${site.server.address}#field=`));

      const other = await (await site.visitor(context, { reducedMotion: "reduce" })).open(link);
      await other.titled(/^link - step 32 - paused/);
      const saved = await other.download(() => other.answer("Control+s", "from-link.pfs"));
      assert.equal(native(saved).digest, digest);
    });

    test("looks and films come out as the desktop draws them", async (context) => {
      const script = join(site.folder, "film.toml");
      const keyframes =
        "[[keyframe]]\nstep = 20\nlook = 'trails'\nglow = 0.3\n[[keyframe]]\ntime = 0.5\nstep = 40\ntorus = true\n";
      writeFileSync(script, `input = "life"\nresolution = "256x160"\nfps = 10\n${keyframes}`);
      const window = await (await site.visitor(context)).open(`?size=8&paused&backend=${backend}`);
      await window.titled(/paused/);
      const [chooser] = await Promise.all([window.page.waitForEvent("filechooser"), window.menu("Film", 4)]);
      await chooser.setFiles(script);
      await window.titled(/^life/);
      for (const [name, tolerance] of [
        ["film.gif", 1],
        ["film.webm", 4],
        ["film.mp4", 4],
      ]) {
        const expected = join(site.folder, `desktop-${name}`);
        program("record", "--script", script, "--out", expected);
        const film = await window.download(async () => {
          await window.menu("Film", 2);
          await window.page.keyboard.type(`${name}\n`);
        });
        await window.titled(/paused/);
        assert(difference(decode(film), decode(expected)) < tolerance, name);
      }
      const picture = await window.download(async () => {
        await window.menu("File", 7);
        await window.press("Enter");
      });
      assert(readFileSync(picture).includes("PNG") && new Set(decode(picture)).size > 8);
    });

    test("the check of this computer gives a report to copy", async (context) => {
      const window = await (await site.visitor(context, { viewport: { width: 240, height: 320 } })).open(
        "?size=8&paused",
      );
      await window.titled(/paused/);
      await window.press("Control+d");
      await window.notice(/The check is done/);
      const report = await window.copied("Enter");
      assert.match(report, /life +2048x2048 +cpu +\d/);
      assert.doesNotMatch(report, /FAILED/);
      assert.match(
        report,
        graphics === "WebGPU" ? /a software adapter, not a GPU.*ok +renderer.* gpu +\d/s : /no WebGPU/,
      );
    });
  });
}

describe("files", () => {
  const site = useSite("WebGL2");

  test("each format opens as on the desktop, and a pattern finds the rule that came with it", async (context) => {
    const window = await (await site.visitor(context)).open("?size=8&paused");
    await window.titled(/paused/);
    const pattern = join(site.folder, "embers.rle");
    writeFileSync(pattern, "x = 3, y = 2, rule = Embers\n3A$.A!\n");
    const picture = join(site.folder, "cells.png");
    native("spark", 9, "--size", "40", "--out", picture);
    const fixture = (name) => join(root, "tests/fixtures", name);
    const others = ["glider.mc", "glider.cells", "glider-105.lif", "cyclic.mcl"].map((name) => [
      fixture(`patterns/${name}`),
    ]);
    for (const files of [
      [fixture("golly/Embers.rule"), pattern],
      [picture],
      [fixture("edges/glider-0.1.0.pfs")],
      ...others,
    ]) {
      const path = files.at(-1);
      await window.drop(...files);
      await window.titled(new RegExp(`^${path.split("/").at(-1)}`));
      assert.equal(await window.digest(), native(path, 0, "--rule-path", fixture("golly")).digest, path);
    }
  });

  test("HashLife takes a pasted glider further than a script's numbers reach", async (context) => {
    const window = await (await site.visitor(context)).open("?rule=B3/S23&edges=open&start=empty&backend=hash&paused");
    await window.titled(/paused/);
    await window.page.mouse.move(300, 200);
    await window.paste("x = 3, y = 3\nbo$2bo$3o!");
    await window.until("the pattern", () => document.querySelector("canvas").style.cursor === "crosshair");
    await window.page.mouse.click(300, 200);
    await window.until("the recovery copy", () => history.state?.copy);
    await window.goTo(2n ** 54n + 1n);
    await window.page.reload();
    await window.titled(/ - step 18014398509481985 - paused/);
    assert.match(program("run", await window.link(), "--steps", "0", "--json"), /"population":5,/);
  });
});
