import { expect, type Page } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Notice, Request, View } from "../page/messages";
import { BUILD, CORPUS, run, sharp, test } from "./kit";

const ROUNDS = 9;
const VIEWS: Record<string, View> = {
  corner: { eye: [-40.3, 190.2, -30.7], target: [256, 0, 256], fov: 60 },
  low: { eye: [100.3, 62.2, 120.7], target: [300, 10, 300], fov: 60 },
  above: { eye: [256.3, 420.2, 200.7], target: [256, 0, 256], fov: 60 },
};

function report(what: string, value: number, target: number): void {
  console.log(`${what}: ${value.toFixed(2)}; the target is at most ${target}: ${value <= target ? "met" : "MISSED"}`);
}

function megabytes(files: Buffer[]): number {
  return files.reduce((sum, file) => sum + file.length, 0) / 1e6;
}

test("the download", () => {
  const files = readdirSync(join(BUILD, "viewer")).map((name) => readFileSync(join(BUILD, "viewer", name)));
  console.log(`The viewer's ${files.length} files: ${megabytes(files).toFixed(2)} MB`);
  report("Gzipped, MB", megabytes(files.map((file) => gzipSync(file))), 1.5);
});

test("the first picture", async ({ page, serve, cairn }) => {
  cairn("generate", "land.cairn", "--size=4096");
  const start = performance.now();
  console.log(
    cairn("publish", "land.cairn", "site").trim(),
    `It took ${((performance.now() - start) / 1000).toFixed(1)} s.`,
  );
  const site = await serve("site");
  const fetched = (): number =>
    megabytes(site.sent.filter(({ name }) => name.endsWith(".bin")).map(({ bytes }) => bytes));

  // The count is taken when the page has reported its image, so it includes what was requested meanwhile.
  const counts: number[] = [];
  await page.exposeFunction("painted", () => counts.push(fetched()));
  await page.addInitScript(() => {
    const { painted } = window as unknown as { painted: () => void };
    new MutationObserver(painted).observe(document, { subtree: true, attributeFilter: ["width"] });
  });
  await page.goto(site.url);
  await sharp(page);
  report("Fetched by the first picture of 4,096² columns, MB", counts[0] ?? NaN, 3);
  console.log(`By the sharp one, at 1920x1080: ${fetched().toFixed(1)} MB in ${site.sent.length} requests`);
});

/** Starts the page's own worker on a file. The function returned gives the time of a whole frame, at one sample. */
async function workerWith(page: Page, file: string): Promise<(view: View) => Promise<number>> {
  await page.evaluate(() =>
    document.body.replaceChildren(Object.assign(document.createElement("input"), { type: "file" })),
  );
  await page.locator("input").setInputFiles(file);
  const worker = await page.locator("input").evaluateHandle(async ({ files }: HTMLInputElement) => {
    const worker = new Worker("worker.js");
    const source = { files: [...(files ?? [])].map((file) => ({ path: "map", file })), path: "map" };
    worker.postMessage({ kind: "open", source, size: { width: 1, height: 1 } } satisfies Request);
    await new Promise((resolve) => (worker.onmessage = resolve));
    return worker;
  });
  return (view) =>
    worker.evaluate(async (worker, view) => {
      const until = (width: number, height: number, quality?: string): Promise<number> =>
        new Promise((resolve) => {
          worker.onmessage = ({ data }: MessageEvent<Notice>) => {
            if (data.kind !== "picture" || data.picture.width !== width) return;
            if ((quality ?? data.picture.quality) === data.picture.quality) resolve(data.picture.milliseconds);
          };
          worker.postMessage({ kind: "show", shot: { serial: 0, view, width, height, density: 1 } } satisfies Request);
        });
      const milliseconds = await until(1920, 1080);
      // Leaves the worker idle for the native turn.
      await until(16, 16, "sharp");
      return milliseconds;
    }, view);
}

test("a frame", async ({ page, serve, folder }) => {
  const { url } = await serve(join(BUILD, "viewer"));
  const ratios: number[] = [];
  console.log("| Map | View | Native, ms | Browser, ms | Ratio |\n| --- | --- | --- | --- | --- |");
  for (const map of ["harbor2", "mesa", "normandie"]) {
    const file = join(CORPUS, "voxels/aos-vxl", `${map}.vxl`);
    await page.goto(url);
    const inBrowser = await workerWith(page, file);
    for (const [name, view] of Object.entries(VIEWS)) {
      let [native, browser] = [Infinity, Infinity];
      for (let round = 0; round < ROUNDS; ++round) {
        native = Math.min(
          native,
          Number(run(folder, "tests/web/cairn_narrow_frame", file, ...[...view.eye, ...view.target].map(String))),
        );
        browser = Math.min(browser, await inBrowser(view));
      }
      expect(native).toBeGreaterThan(0);
      ratios.push(browser / native);
      console.log(
        `| ${map} | ${name} | ${native.toFixed(0)} | ${browser.toFixed(0)} | ${(browser / native).toFixed(2)} |`,
      );
    }
  }
  report("The greatest ratio", Math.max(...ratios), 3);
});
