// One browser for a file of tests. No test may leave an error, or ask another host for anything.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import type { Page } from "playwright-core";
import { launch } from "./browser.ts";

const { browser, close, faults, open: openPage } = await launch();
after(close);
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

export const open = openPage;

/** Waits until the element says this. */
export async function says(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector).filter({ hasText: text }).first().waitFor();
}
