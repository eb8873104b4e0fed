import { expect, type Page } from "@playwright/test";
import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, differing, dropAndWait, expectNativeImage, linked, run, sharp, shownImage, test } from "./kit";

/** This view sees no cut edge of the world, where the site has filler. */
const TOWER = "#eye=34,34,40&target=26,10,26&fov=30";

test.beforeEach(({ folder }) => {
  run(folder, "tests/web/cairn_web_samples");
});

async function lookForUpdate(page: Page): Promise<void> {
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
}

test("a save has its textures, its dimensions and its blocks' names, and no ores", async ({
  page,
  serve,
  cairn,
  folder,
}) => {
  const title = `</title><img src=x> &amp; "Château"`;
  cairn("publish", "town", "site", "--title", title, "--pack=pack");
  const { url } = await serve("site");
  await page.goto(url + TOWER);
  await expectNativeImage(page, folder, "town", "--pack=pack");
  await expect(page).toHaveTitle(title);
  await expect(page.locator("#name")).toHaveText(title);
  await expect(page.locator("img")).toHaveCount(0);

  await page.goto(`${url}#eye=24.5,40,24.5&target=24.5,0,24.5&ortho-height=40`);
  await expect(page.locator("#readout")).toHaveText("24, 11, 24 Gold block");
  await page.mouse.move(320 - 100, 200);
  await expect(page.locator("#readout")).toHaveText("14, 8, 24 Grass block");
  await page.mouse.move(320, 200);
  await page.getByRole("slider").fill("3");
  await expect(page.locator("#readout")).toHaveText("24, 3, 24 Stone");

  await button(page, "Orbit").click();
  await sharp(page);
  await page.getByRole("slider").fill("11");
  await button(page, "Fit").click();
  await sharp(page);
  expect(Number((await linked(page)).get("target")?.split(",")[1])).toBeGreaterThan(8);

  await page.getByRole("combobox", { name: "World" }).selectOption("Nether");
  await expect.poll(async () => (await linked(page)).get("dimension")).toBe("nether");
  await page.reload();
  await expect(button(page, "Fly")).toHaveAttribute("aria-pressed", "true");
  await expectNativeImage(page, folder, "town");
});

test("markers stay text and can be searched, and coordinates can be gone to", async ({
  page,
  serve,
  cairn,
  folder,
}) => {
  const name = `<img src=x onerror="document.body.remove()">Tour dorée`;
  const markers = [
    { name, position: [26, 12, 26], description: "<b>Tall</b>" },
    { name: "Hub", position: [8, 41, 8], dimension: "nether" },
  ];
  writeFileSync(join(folder, "markers.json"), JSON.stringify(markers));
  cairn("publish", "town", "site", "--markers=markers.json");
  await page.goto((await serve("site")).url);
  await button(page, name).click();
  await expect(page.getByText("<b>Tall</b>")).toBeVisible();
  const search = page.getByRole("combobox", { name: "Search" });
  const goTo = async (text: string, target: string): Promise<void> => {
    await search.fill(text);
    await search.press("Enter");
    await expect.poll(async () => (await linked(page)).get("target")).toBe(target);
  };
  await goTo("x: 10 z: 40", "10.5,9,40.5");
  await goTo("/execute in minecraft:overworld run tp @s 1.50 20.00 -3.25 90.0 0.0", "1.5,20,-3.25");
  await goTo("5000 5000", "5000.5,0,5000.5");
  await expect(page.getByText("5000, 5000 is off the map")).toBeVisible();
  await goTo("DOREE", "26.5,12,26.5");
  await goTo("hub", "8.5,41,8.5");
  expect((await linked(page)).get("dimension")).toBe("nether");
  await expect(page.locator("img")).toHaveCount(0);
});

test("a visitor gets the old world or the new, whatever is cached or has been copied", async ({
  page,
  serve,
  cairn,
  folder,
}) => {
  cairn("publish", "town", "site");
  cpSync(join(folder, "site"), join(folder, "host"), { recursive: true });
  cpSync(join(folder, "town"), join(folder, "before"), { recursive: true });
  const site = await serve("host");
  await page.goto(site.url + TOWER);
  const old = await expectNativeImage(page, folder, "before");

  copyFileSync(join(folder, "rebuilt.mca"), join(folder, "town/region/r.0.0.mca"));
  cairn("publish", "town", "site", "--force");
  // The manifest comes early, and the new chunks of full detail last.
  cpSync(join(folder, "site"), join(folder, "host"), { recursive: true, filter: (path) => !/tier0.0\.0/.test(path) });
  await page.goto("about:blank");
  await page.goto(site.url + TOWER);
  await expectNativeImage(page, folder, "before");
  await expect(page.getByRole("alert")).toBeHidden();

  cpSync(join(folder, "site"), join(folder, "host"), { recursive: true });
  await lookForUpdate(page);
  await expect.poll(async () => differing(old, await shownImage(page))).toBeGreaterThan(0.05);
  await expectNativeImage(page, folder, "town");

  // Another release's viewer replaces the one in the browser's cache.
  for (const name of ["index.html", "world-root/manifest.json"]) {
    const { viewer } = JSON.parse(readFileSync(join(folder, "site/world-root/manifest.json"), "utf8")) as {
      viewer: string;
    };
    writeFileSync(
      join(folder, "host", name),
      readFileSync(join(folder, "site", name), "utf8").replaceAll(viewer, "next"),
    );
  }
  await page.goto("about:blank");
  await page.goto(site.url + TOWER);
  await expect(page.locator("meta[name=cairn-world]")).toHaveAttribute("data-viewer", "next");
  await expectNativeImage(page, folder, "town");
});

test("a local file leaves a site's address alone", async ({ page, serve, cairn, folder }) => {
  cairn("publish", "town", "site");
  await page.goto((await serve("site")).url + TOWER);
  await sharp(page);
  await dropAndWait(page, join(folder, "room.bsp"));
  expect(await page.evaluate(() => location.hash)).toBe(TOWER);
  await button(page, "Back to the map").click();
  await expect(page.locator("#name")).toHaveText("town");
  await expectNativeImage(page, folder, "town");
});

test("embedded in another page, it lets that scroll until it is clicked", async ({ page, serve, cairn, folder }) => {
  cairn("publish", "town", "site");
  const { url } = await serve("site");
  const frame = `<iframe src="${url}${TOWER}" width="600" height="380"></iframe>`;
  writeFileSync(join(folder, "site/blog.html"), `<!doctype html><body style="height: 3000px; margin: 0">${frame}`);
  await page.goto(`${url}blog.html`);
  const map = page.frameLocator("iframe");
  await expect(map.locator("body")).toHaveAttribute("data-quality", "sharp");
  await expect(map.getByRole("link", { name: "Enlarge" })).toHaveAttribute("href", url + TOWER);
  await expect(map.getByRole("button", { name: "Open" })).toBeHidden();
  await page.mouse.move(300, 150);
  await page.mouse.wheel(0, 30);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
});
