import { expect } from "@playwright/test";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { BUILD, button, CORPUS, differing, drop, dropAndWait, expectNativeImage, run, shownImage, test } from "./kit";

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
  test(`the real ${name} looks as it does natively`, { tag: "@chromium" }, async ({ page, folder }) => {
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

test(
  "a map takes its textures from a folder that is dropped with it",
  { tag: "@chromium" },
  async ({ page, folder }) => {
    await dropAndWait(page, join(folder, "room.bsp"), join(folder, "game"));
    await expect(page.getByRole("alert")).toBeHidden();
    await expectNativeImage(page, folder, "room.bsp", "--game=game");
  },
);

test(
  "a region file, several of them, and a save's folder each make one world",
  { tag: "@chromium" },
  async ({ page, folder }) => {
    const regions = ["r.0.0.mca", "r.-1.0.mca"].map((name) => join(folder, "save/region", name));
    await dropAndWait(page, join(folder, "save/region/r.0.0.mca"));
    await expectNativeImage(page, folder, "save/region/r.0.0.mca");
    await drop(page, ...regions);
    await expect(page.locator("#name")).toHaveText("2 files");
    await expectNativeImage(page, folder, "save");
    await dropAndWait(page, join(folder, "save"));
    await expectNativeImage(page, folder, "save");

    await drop(page, ...readdirSync(join(folder, "town")).map((name) => join(folder, "town", name)));
    await expect(page.locator("#name")).toHaveText("Minecraft save");
    await expectNativeImage(page, folder, "town");
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Folder").click();
    await (await chooser).setFiles(join(folder, "town"));
    await expect(page.locator("#name")).toHaveText("town");
    await page.getByRole("combobox", { name: "World" }).selectOption("Nether");
    await expect(button(page, "Fly")).toHaveAttribute("aria-pressed", "true");
    await expectNativeImage(page, folder, "town", "--dimension=nether");
  },
);

test("a map takes its textures from a .pak that comes later", async ({ page, folder }) => {
  await dropAndWait(page, join(folder, "room.bsp"));
  const plain = await shownImage(page);
  await drop(page, join(folder, "paks/pak0.pak"), join(folder, "paks/pak1.pak"));
  await expect.poll(async () => differing(plain, await shownImage(page))).toBeGreaterThan(0.2);
  await expect(page.getByRole("alert")).toBeHidden();
  await expectNativeImage(page, folder, "room.bsp", "--game=paks");
});

test("of two models, the second is offered", async ({ page, cairn, folder }) => {
  cairn("convert", "save", "a.vox");
  cairn("convert", "save", "b.vox", "--region=0,0,0,7,15,7");
  await dropAndWait(page, join(folder, "a.vox"), join(folder, "b.vox"));
  await expect(page.getByRole("alert")).toContainText("b.vox is in the list");
  await page.getByRole("combobox", { name: "World" }).selectOption("b.vox");
  await expect(page.locator("#name")).toHaveText("b.vox");
  await expectNativeImage(page, folder, "b.vox");
});

test("a cut, empty or unfinished region says so, and the world on show stays", async ({ page, folder }) => {
  const whole = readFileSync(join(folder, "town/region/r.0.0.mca"));
  writeFileSync(join(folder, "cut.mca"), whole.fill(7, 8200, 8300).subarray(0, 8192 + 3 * 4096));
  writeFileSync(join(folder, "empty.mca"), "");
  await dropAndWait(page, join(folder, "save/region/r.0.0.mca"));
  await drop(page, join(folder, "empty.mca"));
  await expect(page.getByRole("alert")).toContainText("empty.mca: it has no chunks");
  await drop(page, join(folder, "cut.mca"));
  await expect(page.getByRole("alert")).toContainText("cut short, so 6 of its 9 chunks are lost");
  await expect(page.getByRole("alert")).toContainText("chunk (0, 0) is damaged");
  await expect(page.locator("#name")).toHaveText("r.0.0.mca");
  await button(page, "Open it anyway").click();
  await expect(page.locator("#name")).toHaveText("cut.mca");

  await drop(page, join(folder, "unfinished.mca"));
  await expect(page.getByRole("alert")).toContainText("the game has finished none of its chunks");
  await button(page, "Show unfinished chunks").click();
  await expect(page.locator("#name")).toHaveText("unfinished.mca");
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
  await expect(page.getByRole("alert")).not.toContainText(".cairn");
  await dropAndWait(page, join(folder, `${name}.bsp`));
  await expect(page.locator("img")).toHaveCount(0);
});

test("opened without a server, the page says what to do", async ({ page }) => {
  await page.goto(pathToFileURL(join(BUILD, "viewer/index.html")).href);
  await expect(page.getByRole("alert")).toContainText("only from a web server");
});
