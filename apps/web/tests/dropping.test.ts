import { expect } from "@playwright/test";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { BUILD, CORPUS, differing, drop, dropAndWait, expectNativeImage, run, shownImage, test } from "./kit";

test.beforeEach(async ({ page, serve, folder }) => {
  run(folder, "tests/web/cairn_web_samples");
  await page.goto((await serve(join(BUILD, "viewer"))).url);
  await expect(page.getByText("Drop a world here")).toBeVisible();
});

for (const name of ["land.vxl", "land.vox", "land.schem", "land.glb"]) {
  test(`a dropped ${name} looks as it does natively`, async ({ page, cairn, folder }) => {
    cairn("generate", "land.cairn", "--size=512");
    cairn("convert", "land.cairn", name, "--tier=3");
    await dropAndWait(page, join(folder, name));
    await expectNativeImage(page, folder, name);
  });
}

for (const name of [
  "voxels/aos-vxl/harbor2.vxl",
  "voxels/q2bsp/lq_e0m1-quake2.bsp",
  "minecraft/anvil-1.20.6-lz4/r.0.0.mca",
]) {
  test(`the real ${name} looks as it does natively`, async ({ page, folder }) => {
    test.skip(!existsSync(CORPUS), "no corpus: set CAIRN_SHARED");
    await dropAndWait(page, join(CORPUS, name));
    await expectNativeImage(page, folder, join(CORPUS, name));
  });
}

test("a map is voxelized with progress, and seen from the player's start", async ({ page, folder }) => {
  const fractions: number[] = [];
  await page.exposeFunction("note", (fraction: number) => fractions.push(fraction));
  await page.locator("progress").evaluate((bar: HTMLProgressElement) => {
    const { note } = window as unknown as { note: (fraction: number) => void };
    new MutationObserver(() => bar.checkVisibility() && note(bar.value)).observe(bar, { attributes: true });
  });
  await dropAndWait(page, join(folder, "room.bsp"));
  expect(Math.max(...fractions)).toBeGreaterThan(0.5);
  await expect(page.getByRole("button", { name: "Fly" })).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByRole("alert")).toContainText("texture");
  const start = await expectNativeImage(page, folder, "room.bsp");

  await page.mouse.move(300, 200);
  await page.mouse.down();
  await page.mouse.move(420, 230, { steps: 4 });
  await page.mouse.up();
  expect(differing(start, await expectNativeImage(page, folder, "room.bsp"))).toBeGreaterThan(0.2);
});

test("a map takes its textures from a folder that is dropped with it", async ({ page, folder }) => {
  await dropAndWait(page, join(folder, "room.bsp"), join(folder, "game"));
  await expect(page.getByRole("alert")).toBeHidden();
  await expectNativeImage(page, folder, "room.bsp", "--game=game");
});

test("a region file, several of them, and a save's folder each make one world", async ({ page, folder }) => {
  const regions = ["r.0.0.mca", "r.-1.0.mca"].map((name) => join(folder, "save/region", name));
  await dropAndWait(page, join(folder, "save/region/r.0.0.mca"));
  await expectNativeImage(page, folder, "save/region/r.0.0.mca");
  await drop(page, ...regions);
  await expect(page.locator("#name")).toHaveText("2 files");
  await expectNativeImage(page, folder, "save");
  await dropAndWait(page, join(folder, "save"));
  await expectNativeImage(page, folder, "save");
});

test("the button opens a file too, gzipped and with accents in its name", async ({ page, folder }) => {
  writeFileSync(join(folder, "Château 2.BSP.gz"), gzipSync(readFileSync(join(folder, "room.bsp"))));
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose files" }).click();
  await (await chooser).setFiles(join(folder, "Château 2.BSP.gz"));
  await expect(page).toHaveTitle("Château 2.BSP.gz");
  await expectNativeImage(page, folder, "room.bsp");
});

test("a bad file shows its error, and the world on show stays", async ({ page, cairn, folder }) => {
  writeFileSync(join(folder, "cut.bsp"), readFileSync(join(folder, "room.bsp")).subarray(0, 2000));
  writeFileSync(join(folder, "empty.vox"), "");
  cairn("convert", "room.bsp", "room.cairn");

  await drop(page, join(folder, "empty.vox"));
  await expect(page.getByRole("alert")).toContainText("empty.vox: the file is empty");
  await expect(page.getByText("Drop a world here")).toBeVisible();

  await dropAndWait(page, join(folder, "room.bsp"));
  const before = await shownImage(page);
  await drop(page, join(folder, "cut.bsp"));
  await expect(page.getByRole("alert")).toContainText(/cut\.bsp: .*unfinished download/);
  await drop(page, join(folder, "room.cairn"));
  await expect(page.getByRole("alert")).toContainText(/room\.cairn: .*cairn publish/);
  await expect(page.locator("#name")).toHaveText("room.bsp");
  await page.getByRole("button", { name: "Fit" }).click();
  expect(differing(before, await expectNativeImage(page, folder, "room.bsp"))).toBeGreaterThan(0.2);
});

test("a file's name stays text", async ({ page, folder }) => {
  const name = `<img src=x onerror="document.body.remove()">&amp;%s`;
  writeFileSync(join(folder, `${name}.vox`), "no voxels here");
  copyFileSync(join(folder, "room.bsp"), join(folder, `${name}.bsp`));
  await drop(page, join(folder, `${name}.vox`));
  await expect(page.getByRole("alert")).toContainText(`${name}.vox: this is a text file`);
  await dropAndWait(page, join(folder, `${name}.bsp`));
  await expect(page.locator("img")).toHaveCount(0);
});

test("opened without a server, the page says what to do", async ({ page }) => {
  await page.goto(pathToFileURL(join(BUILD, "viewer/index.html")).href);
  await expect(page.getByRole("alert")).toContainText("only from a web server");
});
