// Drives the page in Chromium, against the command that CHAINTAG names. With
// SCREENSHOTS set to a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const chaintag = process.env.CHAINTAG ?? "chaintag";
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const servers = [];
after(async () => {
  await browser.close();
  servers.forEach((server) => server.kill());
});

async function serve(...flags) {
  const server = spawn(chaintag, ["serve", "--addr", "127.0.0.1:0", ...flags]);
  servers.push(server);
  const [line] = await once(createInterface(server.stderr), "line");
  return line.replace("listening on ", "");
}

const plain = await serve("--max-body", "200K");

// Visit fails the test if the page throws, breaks its own policy, or asks another address for anything.
async function visit(t, options = {}, url = plain) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 800 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  await page.route((to) => to.origin !== url, (route) => {
    faults.push(route.request().url());
    route.abort();
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("mark, #error:not(:empty)").first().waitFor();
  return page;
}

const shown = (page, text) => page.waitForFunction((text) => document.getElementById("marked").textContent === text, text);
const marks = (page) => page.locator("mark").evaluateAll((all) => all.map((mark) => `${mark.textContent}/${mark.dataset.label.split(" ")[0]}`));

async function tag(page, text) {
  await page.getByLabel("Text", { exact: true }).fill(text);
  await page.keyboard.press("Control+Enter");
  await shown(page, text);
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, [name, [...bytes]]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

test("offsets are right after emoji, and markup stays text", async (t) => {
  const page = await visit(t);
  await tag(page, "👩‍👩‍👧😀 Susan Miller flew to Chicago. <img src=x onerror=alert(1)> <b>bold</b> &amp;");
  assert.deepEqual((await marks(page)).slice(0, 2), ["Susan Miller/PER", "Chicago/LOC"]);
  assert.match(await page.locator("mark").first().getAttribute("data-label"), /^PER \d+%$/);
  await page.getByRole("button", { name: "bold" }).click();
  await page.getByRole("heading", { name: /^Why “/ }).waitFor();
  assert.equal(await page.locator("img, #marked b, #rows b").count(), 0);
});

test("the keyboard alone tags, chooses a word and explains it", async (t) => {
  const page = await visit(t);
  await page.getByLabel("Text", { exact: true }).focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.type("The mice ran.");
  const tabTo = async (name) => {
    for (let i = 0; await page.evaluate(() => document.activeElement.textContent) !== name; i++) {
      assert(i < 30, `Tab never reaches ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("Tag");
  await page.keyboard.press("Enter");
  await shown(page, "The mice ran.");
  await tabTo("The");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Why “mice”" }).waitFor();
  assert.match(await page.locator("#reasons").innerText(), /upos: NOUN \d+%, over \w+[^]*[+−]\d\.\d\d[^]*lemma: mouse/);
  assert.deepEqual(await page.locator("[aria-current] > *").allTextContents(), ["mice", "NOUN", "mouse", "O", "O", "O"]);
});

test("the model and the layers can be chosen", async (t) => {
  const page = await visit(t);
  await tag(page, "Die Kinder wohnen in Berlin.");
  await page.getByLabel("Model").selectOption("german");
  await page.getByRole("cell", { name: "Kind", exact: true }).waitFor();
  await page.getByLabel("feats").check();
  await page.getByRole("cell", { name: /Case=Nom/ }).first().waitFor();
  assert.deepEqual(await page.locator("thead th").allTextContents(), ["word", "upos", "feats", "lemma", "ner"]);
});

test("what is copied is what the command gives", async (t) => {
  const page = await visit(t);
  const text = "😀 Mail Susan Miller at sm@example.org.\n\nShe didn't reply.";
  await tag(page, text);
  for (const [name, ...flags] of [["JSON", "documents", "--layers=upos,lemma,ner,extra,personal"], ["CoNLL-U", "conllu"], ["redacted", "redacted"]]) {
    await page.getByRole("button", { name: `Copy ${name}` }).click();
    await page.getByText(`Copied ${name}.`).waitFor();
    const want = execFileSync(chaintag, ["tag", "--from=text", "--to", ...flags], { input: text, encoding: "utf8" });
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), want);
  }
  await page.evaluate(() => void Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.getByRole("button", { name: "Copy redacted" }).click();
  await page.getByText("Press Ctrl+C").waitFor();
  assert.match(await page.getByLabel("Text to copy").inputValue(), /Mail \[PER\] at \[EMAIL\]/);
});

test("a dropped file is read as it was saved, or refused", async (t) => {
  const page = await visit(t);
  const html = "<p>Zoë met <i>Susan Miller</i>.<script>Chicago</script>";
  await drop(page, "page.html", Buffer.from(`\ufeff${html}`, "utf16le"));
  await shown(page, html);
  assert.equal((await marks(page)).at(-1), "Susan Miller/PER");
  await drop(page, "old.txt", Buffer.from("Zoë left.", "latin1"));
  await page.getByText("old.txt is not text in UTF-8").waitFor();
});

test("a long text comes in parts, and one too long gets the server's message", async (t) => {
  const page = await visit(t);
  await tag(page, "We go on. ".repeat(2000) + "We met Susan Miller.");
  assert.equal(await page.locator("#rows tr").count(), 500);
  await page.getByRole("button", { name: "Show more words" }).click();
  assert.equal(await page.locator("#rows tr").count(), 1000);
  await page.locator("mark").last().click();
  await page.getByText("Why “Susan”").waitFor();
  await drop(page, "book.txt", Buffer.from("We go on. ".repeat(21_000)));
  await page.getByText("has over 204800 bytes").waitFor();
});

test("a server with a token asks for it", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "chaintag"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "token"), "sesame\r\n");
  const page = await visit(t, {}, await serve("--token-file", join(folder, "token")));
  await page.getByText("This server needs its token").waitFor();
  await page.keyboard.type("sesame\n");
  await page.locator("mark").first().waitFor();
});

for (const [colorScheme, width] of [["light", 1100], ["dark", 1100], ["light", 360], ["dark", 360]]) {
  test(`it fits ${width} pixels in ${colorScheme}`, async (t) => {
    const page = await visit(t, { colorScheme, viewport: { width, height: 800 }, deviceScaleFactor: 1.5 });
    await page.locator("mark", { hasText: "Siemens" }).click();
    await page.getByText("Why “Siemens”").waitFor();
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${colorScheme}-${width}.png`), fullPage: true });
    await page.getByLabel("feats").check();
    await tag(page, `Susan saw ${"x".repeat(300)}.`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    assert.equal(red > 128, colorScheme === "light");
  });
}
