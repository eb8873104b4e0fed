import { defineConfig } from "@playwright/test";
import { execSync } from "node:child_process";

function program(variable: string, ...names: string[]): string {
  return (
    process.env[variable] ??
    execSync(names.map((name) => `command -v ${name}`).join(" || "))
      .toString()
      .trim()
  );
}

const chromium = {
  launchOptions: { executablePath: program("CAIRN_CHROMIUM", "chromium"), args: ["--disable-gpu", "--disable-quic"] },
};

export default defineConfig({
  testDir: "tests",
  outputDir: "../../build/web/results",
  reporter: "list",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 90_000 },
  use: { viewport: { width: 640, height: 400 } },
  projects: [
    { name: "chromium", testMatch: "*.test.ts", use: chromium },
    {
      name: "firefox",
      testMatch: "*.test.ts",
      // Playwright drives a stock Firefox through WebDriver BiDi, which has no touch screen and cannot drop files.
      // The slowest tests are left to Chromium too.
      grepInvert: /@chromium/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: program("CAIRN_FIREFOX", "firefox", "firefox-esr") },
      },
    },
    {
      name: "bench",
      testMatch: "*.bench.ts",
      timeout: 600_000,
      use: { ...chromium, viewport: { width: 1920, height: 1080 } },
    },
  ],
});
