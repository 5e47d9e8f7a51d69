// A short game of Just In Time in stock Firefox, over WebDriver BiDi. Takes the browser's path, and the links of a GM
// and of a player who has Ken. Exits with an error unless each step shows what it should.

import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const PATIENCE_MS = 120_000; // only keeps a failing test from hanging

const [executablePath, ...links] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
const errors = [];

async function open(link) {
  const page = await (await browser.createBrowserContext()).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.setViewport({ width: 1366, height: 900 });
  await page.goto(link);

  /** The first visible match whose label or text fits. */
  async function find(selector, pattern) {
    await page.bringToFront(); // Firefox all but stops drawing a tab that is behind another
    const search = (selector, source) =>
      [...document.querySelectorAll(selector)].find(
        (each) =>
          each.checkVisibility() &&
          !each.closest("[aria-busy], [aria-disabled=true], :disabled") &&
          new RegExp(source).test(each.ariaLabel ?? each.textContent),
      );
    try {
      return await page.waitForFunction(search, { polling: 100 }, selector, pattern.source);
    } catch (cause) {
      const shown = await page.evaluate(() => document.body.textContent);
      throw new Error(`No ${selector} fits ${pattern}. Errors: ${errors}. The page reads:\n${shown}`, { cause });
    }
  }

  /** The page may draw an element anew between finding and clicking it. */
  async function click(selector, pattern) {
    const element = await find(selector, pattern);
    try {
      await element.click();
    } catch (error) {
      if (await element.evaluate((each) => each.isConnected)) throw error;
      await click(selector, pattern);
    }
  }

  const press = (within, name) => click(`${within} :is(button, label)`, new RegExp(`^${name}$`));
  const type = async (selector, text) => (await find(selector, /^/)).type(text);
  await find("[role=status]", /Live/);
  return { find, click, press, type };
}

try {
  const gm = await open(links[0]);
  const ada = await open(links[1]);

  await ada.press(".character", "Attack");
  await ada.press(".character", "Ogre");
  await ada.press(".character .result", "Roll damage");
  for (const member of [gm, ada]) await member.find(".entry", /Ken rolls (critical )?damage.*Ogre takes/);

  await ada.click(".entry .number", /Explain/);
  await ada.press("dialog", "Dispute");
  await ada.type("dialog textarea", "That die was cocked.");
  await ada.press("dialog", "Send to the GM");

  await gm.press(".notices", "Review");
  await gm.press("dialog", "Make a ruling");
  await gm.find(".preview", /Would be void.*Before and after/);
  await gm.press("dialog", "Reroll");
  await gm.find(".preview", /The new dice fall/);
  await gm.type("dialog textarea", "It was.");
  await gm.press("dialog", "Confirm the ruling");
  await ada.find(".entry[data-status=rejudged] .verdict", /It was\./);

  await ada.type("[type=search]", "cocked");
  await ada.find(".log:not(:has(.entry + .entry))", /Actions/);
  await ada.press(".history", "Earlier action");
  await ada.find(".moment", /After #\d+.*Ada disputes/);

  await ada.press("nav", "Proof");
  await ada.press("main", "Verify");
  await ada.find(".finding[data-tone=good]", /The log verifies/);
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
