import type { Page } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BUILD, button, CORPUS, dropAndWait, run, sharp, test } from "./kit";

const ROUNDS = 5;
const VIEWS = {
  corner: { eye: [-40.3, 190.2, -30.7], target: [256, 0, 256] },
  low: { eye: [100.3, 62.2, 120.7], target: [300, 10, 300] },
  above: { eye: [256.3, 420.2, 200.7], target: [256, 0, 256] },
};

function report(what: string, value: number, target: number): void {
  console.log(`${what}: ${value.toFixed(2)}; the target is at most ${target}: ${value <= target ? "met" : "MISSED"}`);
}

function megabytes(files: Buffer[]): number {
  return files.reduce((sum, file) => sum + file.length, 0) / 1e6;
}

function secondsSince(start: number): string {
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

test("the download", () => {
  const files = readdirSync(join(BUILD, "viewer")).map((name) => readFileSync(join(BUILD, "viewer", name)));
  console.log(`The viewer's ${files.length} files: ${megabytes(files).toFixed(2)} MB`);
  report("Gzipped, MB", megabytes(files.map((file) => gzipSync(file))), 2);
});

test("the first picture", async ({ page, serve, cairn }) => {
  cairn("generate", "land.cairn", "--size=4096");
  let start = performance.now();
  console.log(cairn("publish", "land.cairn", "site").trim(), `It took ${secondsSince(start)}.`);
  const site = await serve("site");
  const fetched = (): number =>
    megabytes(site.sent.filter(({ name }) => name.endsWith(".bin")).map(({ bytes }) => bytes));

  start = performance.now();
  await page.goto(site.url);
  // The count is taken when the page has reported its image, so it includes what was requested meanwhile.
  await page.waitForFunction(() => document.body.dataset.milliseconds);
  report(`Fetched by the first picture of 4,096² columns, after ${secondsSince(start)}, MB`, fetched(), 3);
  await sharp(page);
  report(
    `By the sharp one at 1920x1080, after ${secondsSince(start)} and ${site.sent.length} requests, MB`,
    fetched(),
    8,
  );
  await button(page, "Fine").click();
  await sharp(page);
  console.log(`With Fine: ${fetched().toFixed(1)} MB`);
});

/** Returns the time of the first image of a view that has the screen's size and one sample a pixel. */
function frameTime(page: Page, hash: string): Promise<number> {
  return page.evaluate(
    (hash) =>
      new Promise<number>((resolve) => {
        new MutationObserver((_, observer) => {
          if (document.querySelector("canvas")?.width !== innerWidth) return;
          observer.disconnect();
          resolve(Number(document.body.dataset.milliseconds));
        }).observe(document.body, { attributeFilter: ["data-milliseconds"] });
        location.hash = hash;
      }),
    hash,
  );
}

test("a frame", async ({ page, serve, folder }) => {
  const { url } = await serve(join(BUILD, "viewer"));
  const counts = [...new Set([1, availableParallelism()])];
  console.log(`| Map | View | Native on 1 thread, ms | ${counts.map((count) => `Browser on ${count}`).join(" | ")} |`);
  for (const map of ["harbor2", "mesa", "normandie"]) {
    const file = join(CORPUS, "voxels/aos-vxl", `${map}.vxl`);
    const rows = Object.entries(VIEWS).map(([name, { eye, target }]) => ({
      hash: `#eye=${eye.join()}&target=${target.join()}`,
      cells: [
        map,
        name,
        Number(run(folder, "tests/web/cairn_narrow_frame", file, ...[...eye, ...target].map(String))).toFixed(0),
      ],
    }));
    for (const count of counts) {
      await page.goto(`${url}?threads=${count}`);
      await dropAndWait(page, file);
      for (const { hash, cells } of rows) {
        let least = Infinity;
        for (let round = 0; round < ROUNDS; ++round) {
          least = Math.min(least, await frameTime(page, hash));
          await sharp(page);
        }
        cells.push(least.toFixed(0));
      }
    }
    for (const { cells } of rows) console.log(`| ${cells.join(" | ")} |`);
  }
});
