import { defineConfig } from '@playwright/test';
import { CHROMIUM_FLAGS, chromiumPath } from './scripts/chromium.ts';

export default defineConfig({
  testDir: 'test/browser',
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  use: {
    serviceWorkers: 'block',
    viewport: { width: 1400, height: 900 },
    launchOptions: { executablePath: chromiumPath(), args: CHROMIUM_FLAGS },
  },
});
