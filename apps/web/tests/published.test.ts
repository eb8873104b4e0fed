import { expect } from "@playwright/test";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BUILD, button, differing, expectNativeImage, type Site, test } from "./kit";

const CLOSE_UP = "#eye=100,330,100&target=200,100,200";

function packBytes({ sent }: Site): number {
  return sent.reduce((sum, { name, bytes }) => sum + (name.endsWith(".bin") ? bytes.length : 0), 0);
}

test("the viewer is under 2 MB when gzipped", { tag: "@chromium" }, () => {
  const folder = join(BUILD, "viewer");
  const sizes = readdirSync(folder).map((name) => gzipSync(readFileSync(join(folder, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2e6);
});

test(
  "a published world streams only what is in view, and ends as the native picture",
  { tag: "@chromium" },
  async ({ page, serve, cairn, folder }) => {
    cairn("generate", "land.cairn", "--size=1536");
    const { bytes } = JSON.parse(cairn("publish", "land.cairn", "site", "--json")) as { bytes: number };
    const all = bytes - statSync(join(folder, "site/cairn.wasm")).size;
    const site = await serve("site");

    await page.goto(`${site.url}?threads=3`);
    const overview = await expectNativeImage(page, folder, "land.cairn");
    const forOverview = packBytes(site);
    expect(forOverview).toBeLessThan(all / 2);

    await page.goto(`${site.url}?threads=3${CLOSE_UP}`);
    await expect(page).toHaveURL(/fov=60/);
    const closeUp = await expectNativeImage(page, folder, "land.cairn");
    expect(differing(overview, closeUp)).toBeGreaterThan(0.5);
    expect(packBytes(site)).toBeGreaterThan(forOverview);
    expect(packBytes(site)).toBeLessThan(all);
    const names = site.sent.map(({ name }) => name).filter((name) => name.endsWith(".bin"));
    expect(names.filter((name, place) => names.indexOf(name) !== place)).toEqual([]);
  },
);

test("a scene's objects are shown, and named under the pointer", async ({ page, serve, cairn, folder }) => {
  cairn("generate", "land.cairn", "--size=64");
  const kite = { name: "Kite", model: "land.cairn", position: [0, 600, 0], rotation: [0, 30, 0], scale: 0.5 };
  writeFileSync(join(folder, "scene.json"), JSON.stringify({ world: "land.cairn", objects: [kite] }));
  cairn("publish", "scene.json", "site");
  await page.goto(`${(await serve("site")).url}#eye=20,900,20&target=20,600,5`);
  await expectNativeImage(page, folder, "scene.json");
  await expect(page.locator("#block")).toHaveText("Kite");
});

test("a missing or damaged file is named, coarser tiers stand in, and Retry mends it", async ({
  page,
  serve,
  cairn,
  folder,
}) => {
  cairn("generate", "land.cairn", "--size=256");
  cairn("publish", "land.cairn", "site");
  const site = await serve("site");
  const pack = join(folder, "site/world-packs/tier0/0.0");
  renameSync(pack, join(folder, "elsewhere"));
  await page.goto(site.url + CLOSE_UP);
  await expect(page.getByRole("alert")).toContainText(/tier0\/0.0\/.*\.bin: the server does not have it/);
  await expect(page.getByText("Some detail is missing")).toBeVisible();
  renameSync(join(folder, "elsewhere"), pack);
  await button(page, "Retry").dispatchEvent("click");
  await expect(page.getByRole("alert")).toBeHidden();
  await expectNativeImage(page, folder, "land.cairn");

  const file = join(folder, "site", site.sent.findLast(({ name }) => name.includes("tier0/0.0/"))?.name ?? "");
  writeFileSync(file, readFileSync(file).fill(7, 20, 40));
  // Another name for the host has a cache of its own.
  await page.goto(site.url.replace("127.0.0.1", "localhost") + CLOSE_UP);
  await expect(page.getByRole("alert")).toContainText(".bin: its checksum is wrong");
});

test("the page recovers by itself from a cut in the network", async ({ page, serve, cairn, folder }) => {
  cairn("generate", "land.cairn", "--size=256");
  cairn("publish", "land.cairn", "site");
  const site = await serve("site");
  site.cuts = /wasm/;
  await page.goto(site.url + CLOSE_UP);
  await expect(page.getByRole("alert")).toContainText("cairn.wasm: the download failed");
  await expect(page.getByRole("alert")).not.toContainText("SIMD");
  site.cuts = /tier0\/0\./;
  await expect(page.getByText("Some detail is missing")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText(".bin: the download failed");
  site.cuts = null;
  await expect(page.getByRole("alert")).toBeHidden();
  await expectNativeImage(page, folder, "land.cairn");
});
