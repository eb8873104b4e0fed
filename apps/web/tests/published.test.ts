import { expect } from "@playwright/test";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { differing, expectNativeImage, run, sharp, shownImage, type Site, test } from "./kit";

const CLOSE_UP = "#eye=100,330,100&target=200,100,200";

function packsOf(site: string): string {
  return join(site, readdirSync(site).find((name) => name.startsWith("world-")) ?? "");
}

function packBytes({ sent }: Site): number {
  return sent.reduce((sum, { name, bytes }) => sum + (name.endsWith(".bin") ? bytes.length : 0), 0);
}

test("a published world streams only what is in view, and ends as the native picture", async ({
  page,
  serve,
  cairn,
  folder,
}) => {
  cairn("generate", "land.cairn", "--size=1536");
  cairn("publish", "land.cairn", "site");
  const packs = packsOf(join(folder, "site"));
  const all = readdirSync(packs).reduce((sum, name) => sum + statSync(join(packs, name)).size, 0);
  const site = await serve("site");

  await page.goto(site.url);
  const overview = await expectNativeImage(page, folder, "land.cairn");
  const forOverview = packBytes(site);
  expect(forOverview).toBeLessThan(all / 2);

  await page.goto(site.url + CLOSE_UP);
  await expect(page).toHaveURL(/fov=60/);
  const closeUp = await expectNativeImage(page, folder, "land.cairn");
  expect(differing(overview, closeUp)).toBeGreaterThan(0.5);
  expect(packBytes(site)).toBeGreaterThan(forOverview);
  expect(packBytes(site)).toBeLessThan(all);
  const names = site.sent.map(({ name }) => name);
  expect(names.filter((name, place) => names.indexOf(name) !== place)).toEqual([]);

  await page.reload();
  await sharp(page);
  expect(differing(closeUp, await shownImage(page))).toBeLessThan(0.001);
});

test("a published save keeps its blocks, and a title stays text", async ({ page, serve, cairn, folder }) => {
  const title = `</title><img src=x> &amp; "Château"`;
  run(folder, "tests/web/cairn_web_samples");
  cairn("publish", "save", "site", "--title", title);
  await page.goto((await serve("site")).url);
  await expectNativeImage(page, folder, "save");
  await expect(page).toHaveTitle(title);
  await expect(page.locator("#name")).toHaveText(title);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a missing or damaged file is named, and coarser tiers stand in", async ({ page, serve, cairn, folder }) => {
  cairn("generate", "land.cairn", "--size=1024");
  cairn("publish", "land.cairn", "site");
  const site = await serve("site");
  await page.goto(site.url + CLOSE_UP);
  await sharp(page);
  const whole = await shownImage(page);
  const last = join(folder, "site", site.sent.at(-1)?.name ?? "");

  writeFileSync(last, readFileSync(last).fill(7, 100, 200));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText(/world-\w+\/\d+\.bin: its checksum is wrong/);
  await expect(page.getByText("Some detail is missing")).toBeVisible();
  expect(differing(whole, await shownImage(page))).toBeLessThan(0.5);

  renameSync(packsOf(join(folder, "site")), join(folder, "elsewhere"));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("/0.bin: the server does not have it");
});
