// What the browser's tests and benchmarks share: the real program, a plain server on loopback, and image comparison.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { PNG } from "pngjs";

export const BUILD = resolve(import.meta.dirname, "../../../build");
export const CORPUS = resolve(process.env.CAIRN_SHARED ?? join(BUILD, "../../shared"), "corpus");

/** Runs a program of the build in `folder`, and returns what it prints. */
export function run(folder: string, program: string, ...words: string[]): string {
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, "cache"), CAIRN_MINECRAFT: "none" };
  return execFileSync(join(BUILD, program), words, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

export interface Site {
  url: string;
  /** Each file that has been sent, in order. */
  sent: { name: string; bytes: Buffer }[];
  /** The connection is cut for each file whose name matches. */
  cuts: RegExp | null;
}

interface Fixtures {
  /** An empty folder for this test alone. */
  folder: string;
  cairn: (...words: string[]) => string;
  /**
   * Serves a folder like the simplest host: below a path, with no ranges, no compression, and no WebAssembly MIME type.
   * It lets browsers keep every file for a day.
   */
  serve: (folder: string) => Promise<Site>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from the pattern.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "cairn web "));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  cairn: ({ folder }, use) => use((...words) => run(folder, "cairn", ...words)),
  serve: async ({ folder }, use) => {
    const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
    const server = createServer();
    await use(async (root) => {
      const site: Site = { url: "", sent: [], cuts: null };
      server.on("request", (request, response) => {
        const name = new URL(request.url ?? "", "http://localhost").pathname.slice("/maps/".length) || "index.html";
        if (site.cuts?.test(name)) return void request.socket.destroy();
        readFile(resolve(folder, root, name)).then(
          (bytes) => {
            site.sent.push({ name, bytes });
            const type = types[extname(name)] ?? "application/octet-stream";
            response.writeHead(200, { "Content-Type": type, "Cache-Control": "max-age=86400" }).end(bytes);
          },
          () => response.writeHead(404).end(),
        );
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/maps/`;
      return site;
    });
    server.close().closeAllConnections();
  },
  page: async ({ page }, use) => {
    const thrown: Error[] = [];
    page.on("pageerror", (error) => thrown.push(error));
    await use(page);
    expect(thrown).toEqual([]);
  },
});

/** Drags files or folders in from outside the browser, and lets go. Firefox gets the files from the chooser. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  if (test.info().project.name === "firefox") return page.locator("#chooser").setInputFiles(files);
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: 9,
      y: 99,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function dropAndWait(page: Page, file: string, ...others: string[]): Promise<void> {
  await drop(page, file, ...others);
  await expect(page.locator("#name")).toHaveText(basename(file));
  await sharp(page);
}

export async function sharp(page: Page): Promise<void> {
  // A locator's own polling slows to once a second.
  await page.waitForFunction(() => document.body.dataset.quality === "sharp", null, { polling: 25, timeout: 90_000 });
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** The camera in the page's address. */
export async function linked(page: Page): Promise<URLSearchParams> {
  return new URLSearchParams(await page.evaluate(() => location.hash.slice(1)));
}

export async function shownImage(page: Page): Promise<PNG> {
  const url = await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  return PNG.sync.read(Buffer.from(url.slice(url.indexOf(",") + 1), "base64"));
}

/** Returns the fraction of pixels that differ by more than rounding. */
export function differing(a: PNG, b: PNG): number {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((i) => Math.abs(a.data.readUInt8(at + i) - b.data.readUInt8(at + i)) > 2)) ++count;
  }
  return count / (a.width * a.height);
}

/** Waits until the image is sharp, and checks it against `cairn render` with the camera in the page's address. */
export async function expectNativeImage(page: Page, folder: string, ...input: string[]): Promise<PNG> {
  await sharp(page);
  const shown = await shownImage(page);
  const fields = [...(await linked(page))].filter(([name]) => !["mode", "aspect"].includes(name));
  const camera = fields.map(([name, value]) => `--${name}=${value}`);
  const samples = input.includes("--samples") ? [] : ["--samples=4"];
  const size = `--size=${shown.width}x${shown.height}`;
  run(folder, "cairn", "render", ...input, ...camera, ...samples, size, "--backend=cpu", "-o", "native.png");
  expect(differing(shown, PNG.sync.read(readFileSync(join(folder, "native.png"))))).toBeLessThan(0.001);
  return shown;
}
