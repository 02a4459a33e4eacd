// Links, and the browser's history.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { enter, places, settled, sites, tab } from "./browser.ts";
import { farm, world } from "./cli.ts";
import { open, paste, says } from "./suite.ts";

const go = (page: Page, hash: string) => page.evaluate((hash) => location.assign(hash), hash);

async function copied(page: Page): Promise<string> {
  await page.click("#share");
  await says(page, "#share", "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("a mangled link gets a message that stays text, and the answer stays", async () => {
  const page = await open("#seed=12345");
  const good = await sites(page);
  for (const [hash, slot, message] of [
    ["seed=%E0%A4%A", "link", "seed=%E0%A4%A"],
    ["seed=12345&view=1,2", "link", "view=1,2"],
    ["seed=12345&edition=pocket", "link", "edition"],
    ["floor=3", "link", "no seed"],
    ["seed=12345&version=<img src=x>", "version", "<img src=x>"],
  ] as const) {
    await go(page, `#${hash}`);
    await says(page, `#${slot}-error`, message);
    assert.deepEqual(await sites(page), good);
  }
});

test("a link that is opened just after the map has moved is followed", async () => {
  const page = await open("#seed=12345&show=chunk");
  await says(page, "#verdict", "Seed 12345");
  await page.waitForURL(/view=/);
  await page.press("#map", "-");
  // The map's place falls due after the address has changed, and before the page hears of that.
  await page.evaluate(() => history.pushState(null, "", "#seed=777&show=chunk"));
  await page.waitForTimeout(1500);
  await page.evaluate(() => dispatchEvent(new HashChangeEvent("hashchange")));
  await says(page, "#verdict", "Seed 777");
});

test("a copied link restores the fields, the spot and the view", async () => {
  const page = await open();
  await enter(page, "seed", "a+b & 100%");
  await enter(page, "floor", "-30");
  await tab(page, "farm");
  const found = await sites(page);
  await page.click("#ranked summary");
  await page.click("#sites-3");
  await says(page, "#plan h2", "site 3");
  await page.press("#map", "-");
  await page.waitForURL(/at=.*view=.*,0$/);
  const link = await copied(page);
  const other = await open(new URL(link).hash);
  assert.deepEqual(await sites(other), found);
  assert.equal(await other.inputValue("#seed"), "a+b & 100%");
  assert.equal(await other.innerText("#plan"), await page.innerText("#plan"));
  assert.equal(other.url(), link);
});

test("a link can be copied before there is an answer", async () => {
  const page = await open("#seed=12345&within=2000000");
  await says(page, "#within-error", "goes further");
  await enter(page, "seed", "7");
  assert.equal(new URL(await copied(page)).hash, "#seed=7&within=2000000&show=farm");
});

test("where there is no clipboard, the link is shown to be copied by hand", async () => {
  const page = await open("#seed=12345&show=chunk");
  await says(page, "#verdict", "Seed 12345");
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.click("#share");
  await page.click("#link-error button");
  assert.match(await page.evaluate(() => String(getSelection())), /^http:.*#seed=12345&show=chunk&view=/);
});

test("links of 0.1 open the same world and place", async () => {
  const page = await open("#seed=12345&floor=-59&near=4671%20-13108&name=Home&at=4600,-13000&view=4610,-13020,2");
  await says(page, "#plan h2", "x 4600, y -35, z -13000");
  assert.match(page.url(), /view=4610,-13020,2$/);
  await go(page, "#seed=AC%2FDC&view=0,0,0");
  await says(page, "#summary", "Seed 62072204,");
  const [, second] = world("5 --radius 313", "##/##");
  await go(page, `#seed=5&shape=%23%23%2F%23%23&range=5000&at=${second}&view=0,0,0`);
  await says(page, "#places [aria-pressed=true]", `x ${second?.join(", z ")}`);
  assert.equal((await places(page)).length, 10);
});

test("a link's edition outranks the one that was chosen", async () => {
  const page = await open();
  await page.check("[value=bedrock]");
  await says(page, "#verdict", "Bedrock");
  await go(page, "#seed=12345");
  await says(page, "#summary", "Seed 12345");
  assert.deepEqual(await sites(page), farm("12345"));

  await page.check("[value=bedrock]");
  await page.fill("#seed", "");
  await paste(page, "https://www.chunkbase.com/apps/seed-map#seed=77&platform=java_1_21_4&x=0&z=0");
  await says(page, "#summary", "Seed 77");
  assert.deepEqual(await sites(page), farm("77"));
  assert.ok(await page.isChecked("[name=edition][value='']"));
});

test("each setting that is not the default shows", async () => {
  const page = await open("#seed=5&salt=77&floor=-20&terrain=large&show=chunk");
  await settled(page);
  const shown = await page.locator("#changed li:visible").allInnerTexts();
  assert.deepEqual(shown, ["Floor y: -20", "World type: Large Biomes", "Salt (seed-slime): 77"]);
});

test("clearing the seed takes it out of the address, and Back brings it again", async () => {
  const page = await open("#seed=12345&show=chunk");
  await says(page, "#verdict", "Seed 12345");
  await page.fill("#seed", "");
  await page.waitForURL((url) => !url.hash);
  await page.goBack();
  await says(page, "#verdict", "Seed 12345");
});

test("Back goes through the answers, and a seed that was typed slowly is one of them", async () => {
  const page = await open();
  for (const digits of ["123", "45"]) {
    await page.locator("#seed").pressSequentially(digits);
    await says(page, "#verdict", `${digits},`);
  }
  await tab(page, "farm");
  await says(page, "#plan", "site 1");
  await page.click("#choices-1");
  await says(page, "#plan h2", "x 8,");
  await page.goBack();
  await says(page, "#plan h2", "x -1610,");
  await page.goBack();
  await says(page, "#verdict", "Seed 12345");
  await page.goBack();
  await page.locator("#welcome").waitFor();
  await page.goForward();
  await says(page, "#verdict", "Seed 12345");
});

test("a map that moves all the time seldom changes the address", async () => {
  const page = await open("#seed=12345&view=0,0,0", { reducedMotion: "reduce" });
  await settled(page);
  const changes = await page.evaluate(async () => {
    let count = 0;
    history.replaceState = () => void count++;
    for (let step = 0; step < 120; step++) {
      document.querySelector<HTMLElement>(`.leaflet-control-zoom-${step % 2 ? "in" : "out"}`)?.click();
    }
    await new Promise((resolve) => setTimeout(resolve, 600));
    return count;
  });
  assert.ok(changes >= 1 && changes <= 2, `${changes}`);
});
