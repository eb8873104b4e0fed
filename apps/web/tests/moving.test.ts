import { expect, type Page } from "@playwright/test";
import { join } from "node:path";
import { BUILD, button, differing, dropAndWait, expectNativeImage, linked, sharp, shownImage, test } from "./kit";

test.beforeEach(async ({ page, serve, cairn, folder }) => {
  cairn("generate", "land.cairn", "--size=512");
  cairn("convert", "land.cairn", "land.vxl", "--tier=3");
  await page.goto((await serve(join(BUILD, "viewer"))).url);
  await dropAndWait(page, join(folder, "land.vxl"));
});

type Place = number[];

function between(a: Place, b: Place): number {
  return Math.hypot(...a.map((value, axis) => value - (b[axis] ?? NaN)));
}

/** Returns the camera once the image has settled. */
async function camera(page: Page): Promise<{ eye: Place; target: Place; forward: Place }> {
  await sharp(page);
  const link = await linked(page);
  const place = (name: string): Place => (link.get(name) ?? "").split(",").map(Number);
  const [eye, target] = [place("eye"), place("target")];
  return { eye, target, forward: target.map((value, axis) => (value - (eye[axis] ?? NaN)) / between(eye, target)) };
}

async function drag(page: Page, button: "left" | "right"): Promise<void> {
  await page.mouse.move(320, 200);
  await page.mouse.down({ button });
  await page.mouse.move(400, 220, { steps: 4 });
  await page.mouse.up({ button });
}

/** Fingers come down at `from`, slide to `to`, and stay until `meanwhile` is done. */
async function swipe(page: Page, from: Place[], to: Place[], meanwhile?: () => Promise<void>): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  const points = (places: Place[]): { x: number; y: number; id: number }[] =>
    places.map(([x = 0, y = 0], id) => ({ x, y, id }));
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: points(from) });
  await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: points(to) });
  await meanwhile?.();
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("the mouse orbits, pans and zooms", async ({ page, folder }) => {
  const [first, start] = [await shownImage(page), await camera(page)];
  await drag(page, "left");
  const orbited = await camera(page);
  expect(between(orbited.forward, start.forward)).toBeGreaterThan(0.3);
  expect(between(orbited.target, start.target)).toBeLessThan(between(orbited.eye, start.eye) / 3);
  expect(differing(first, await expectNativeImage(page, folder, "land.vxl"))).toBeGreaterThan(0.1);

  await drag(page, "right");
  const panned = await camera(page);
  expect(between(panned.forward, orbited.forward)).toBeLessThan(0.001);
  expect(between(panned.eye, orbited.eye)).toBeGreaterThan(5);

  await page.mouse.wheel(0, -300);
  await expect
    .poll(async () => between((await camera(page)).eye, panned.target))
    .toBeLessThan(0.8 * between(panned.eye, panned.target));
  await expectNativeImage(page, folder, "land.vxl");

  await page.getByRole("button", { name: "Fit" }).click();
  expect(between((await camera(page)).eye, start.eye)).toBeLessThan(0.01);
});

test("in flight the mouse looks and the keys move", async ({ page, folder }) => {
  const start = await camera(page);
  await page.getByRole("button", { name: "Fly" }).click();
  await drag(page, "left");
  const turned = await camera(page);
  expect(turned.eye).toEqual(start.eye);
  expect(between(turned.forward, start.forward)).toBeGreaterThan(0.1);

  await page.keyboard.press("w", { delay: 500 });
  const flown = await camera(page);
  const way = between(flown.eye, turned.eye);
  expect(way).toBeGreaterThan(1);
  expect(
    between(
      flown.eye,
      turned.eye.map((value, axis) => value + way * (turned.forward[axis] ?? NaN)),
    ),
  ).toBeLessThan(0.01);
  await expectNativeImage(page, folder, "land.vxl");
  expect((await linked(page)).get("mode")).toBe("fly");
});

test("the map looks straight down, pans and zooms, and night falls", async ({ page, folder }) => {
  const start = await camera(page);
  await button(page, "Map").click();
  const map = await camera(page);
  expect(map.forward).toEqual([0, -1, 0]);
  expect([map.eye[0], map.eye[2]]).toEqual([start.target[0], start.target[2]]);
  const height = Number((await linked(page)).get("ortho-height"));
  await drag(page, "left");
  expect(between((await camera(page)).eye, map.eye)).toBeCloseTo((Math.hypot(80, 20) / 400) * height, 1);
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => Number((await linked(page)).get("ortho-height"))).toBeLessThan(0.8 * height);
  const day = await expectNativeImage(page, folder, "land.vxl");
  await button(page, "Night").click();
  expect(differing(day, await expectNativeImage(page, folder, "land.vxl"))).toBeGreaterThan(0.9);
});

test("a link restores a view, and the slider slices the world", async ({ page, folder }) => {
  await page.goto(page.url().replace(/#.*/, "#eye=-20,70,-20&target=30,10,30"));
  await expect(page).toHaveURL(/#eye=-20,70,-20&target=30,10,30&fov=60$/);
  const whole = await expectNativeImage(page, folder, "land.vxl");

  await page.getByRole("slider").fill("3");
  const sliced = await expectNativeImage(page, folder, "land.vxl");
  expect((await linked(page)).get("slice")).toBe("3");
  expect(differing(whole, sliced)).toBeGreaterThan(0.02);

  const before = await camera(page);
  await page.keyboard.press("ArrowUp", { delay: 200 });
  expect(between((await camera(page)).eye, before.eye)).toBeGreaterThan(0.1);
  await button(page, "Fit").click();
  await sharp(page);
  expect((await linked(page)).get("slice")).toBe("3");
});

test.describe("on a large screen", { tag: "@chromium" }, () => {
  test.use({ viewport: { width: 2560, height: 1440 } });

  test("a moving camera gets drafts, and the picture sharpens when it rests", async ({ page, folder }) => {
    const seen = await page.evaluateHandle(() => {
      const [widths, canvas] = [[] as number[], document.querySelector("canvas") as HTMLCanvasElement];
      new MutationObserver(() => widths.push(canvas.width)).observe(canvas, { attributeFilter: ["width"] });
      return widths;
    });
    await drag(page, "left");
    await expectNativeImage(page, folder, "land.vxl");
    const widths = await seen.jsonValue();
    expect(widths[0]).toBeLessThan(2560);
    expect(widths.at(-1)).toBe(2560);
  });
});

test.describe("on a phone", { tag: "@chromium" }, () => {
  test.use({ viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });

  test("a finger orbits, two zoom, and the stick flies", async ({ page, folder }) => {
    const start = await camera(page);
    await swipe(page, [[150, 320]], [[260, 340]]);
    const orbited = await camera(page);
    expect(between(orbited.forward, start.forward)).toBeGreaterThan(0.2);

    await swipe(
      page,
      [
        [150, 320],
        [210, 320],
      ],
      [
        [120, 320],
        [240, 320],
      ],
    );
    const pinched = await camera(page);
    expect(between(pinched.eye, pinched.target) / between(orbited.eye, orbited.target)).toBeCloseTo(0.5, 1);

    await page.getByRole("button", { name: "Fly" }).tap();
    const { x = NaN, y = NaN } = (await page.locator("#stick").boundingBox()) ?? {};
    await swipe(page, [[x + 56, y + 56]], [[x + 56, y]], () => page.waitForTimeout(400));
    const flown = await camera(page);
    expect(between(flown.eye, pinched.target)).toBeLessThan(between(pinched.eye, pinched.target) - 1);
    const picture = await expectNativeImage(page, folder, "land.vxl", "--samples", "2", "--lod-pixels=2");
    expect(picture.width).toBe(720);
  });

  test("a shared view keeps its width, and every control is on the screen", async ({ page }) => {
    await page.setViewportSize({ width: 320, height: 640 });
    await page.goto(page.url().replace(/#.*/, "#eye=32,20,132&target=32,20,32&fov=60"));
    await expect(page).toHaveURL(/aspect=0.50/);
    const { eye, target } = await camera(page);
    const width = (distance: number, fov: number, aspect: number): number =>
      distance * Math.tan((fov * Math.PI) / 360) * aspect;
    expect(width(between(eye, target), Number((await linked(page)).get("fov")), 0.5)).toBeCloseTo(
      width(100, 60, 16 / 9),
      1,
    );
    for (const name of ["Orbit", "Fit", "Night", "Open"]) await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    await expect(page.getByText("Slice", { exact: true })).toBeInViewport({ ratio: 1 });
  });
});
