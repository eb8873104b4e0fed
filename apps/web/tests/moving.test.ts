import { expect, type Page } from "@playwright/test";
import { join } from "node:path";
import { BUILD, differing, dropAndWait, expectNativeImage, linked, sharp, shownImage, test } from "./kit";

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
  const place = (name: string): Place => (linked(page).get(name) ?? "").split(",").map(Number);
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
});

test("a link restores a view, and the slider slices the world", async ({ page, folder }) => {
  await page.goto(page.url().replace(/#.*/, "#eye=-20,70,-20&target=30,10,30"));
  await expect(page).toHaveURL(/#eye=-20,70,-20&target=30,10,30&fov=60$/);
  const whole = await expectNativeImage(page, folder, "land.vxl");

  await page.getByRole("slider").fill("3");
  const sliced = await expectNativeImage(page, folder, "land.vxl");
  expect(linked(page).get("slice")).toBe("3");
  expect(differing(whole, sliced)).toBeGreaterThan(0.02);
});

test.describe("on a large screen", () => {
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

test.describe("on a phone", () => {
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
});
