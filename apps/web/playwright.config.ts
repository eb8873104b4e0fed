import { defineConfig } from "@playwright/test";
import { execSync } from "node:child_process";

export default defineConfig({
  testDir: "tests",
  outputDir: "../../build/web/results",
  reporter: "list",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 90_000 },
  use: {
    viewport: { width: 640, height: 400 },
    launchOptions: {
      executablePath: process.env.CAIRN_CHROMIUM ?? execSync("command -v chromium").toString().trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  projects: [
    { name: "test", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "*.bench.ts", timeout: 300_000, use: { viewport: { width: 1920, height: 1080 } } },
  ],
});
