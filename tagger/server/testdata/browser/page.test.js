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
const folder = mkdtempSync(join(tmpdir(), "chaintag"));
after(async () => {
  await browser.close();
  servers.forEach((server) => server.kill());
  rmSync(folder, { recursive: true });
});

async function serve(...flags) {
  const server = spawn(chaintag, ["serve", "--addr", "127.0.0.1:0", ...flags]);
  servers.push(server);
  const [line] = await once(createInterface(server.stderr), "line");
  return line.replace("listening on ", "");
}

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const command = (input, ...flags) => execFileSync(chaintag, ["tag", "--from=text", ...flags], { input, encoding: "utf8", stdio: "pipe" });

const plain = await serve();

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
  await page.locator("#marked p, #error:not(:empty)").first().waitFor();
  return page;
}

const shown = (page, text) => page.waitForFunction((text) => document.getElementById("marked").textContent === text, text);
const marks = (page) => page.locator("mark").evaluateAll((all) => all.map((mark) => `${mark.textContent}/${mark.dataset.label.split(" ")[0]}`));
const box = (page) => page.getByLabel("Text", { exact: true });
const layer = (page, name) => page.locator(`#layers [value=${name}]`);
const settled = (page) => page.locator("#result:not(.stale)").waitFor();
const seeText = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

async function tag(page, text) {
  await box(page).fill(text);
  await page.keyboard.press("Control+Enter");
  await shown(page, text);
}

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await box(page).focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Control+V");
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, [name, [...bytes]]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function copied(page, name) {
  await page.locator("#status").evaluate((status) => status.replaceChildren());
  await page.getByRole("button", { name: `Copy ${name}` }).click();
  await page.getByText(`Copied ${name}.`).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function why(page, entity) {
  await page.locator("mark", { hasText: entity }).last().click();
  await seeText(page, "#entity", entity);
}

const isInView = (locator) => locator.evaluate((element) => {
  const { left, top, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + 5, top + height / 2));
});

test("offsets are right after emoji, and markup stays text", async (t) => {
  const page = await visit(t);
  await tag(page, "👩‍👩‍👧😀 Susan Miller flew to Chicago. <img src=x onerror=alert(1)> <b>bold</b> &amp;");
  assert.deepEqual((await marks(page)).slice(0, 2), ["Susan Miller/PER", "Chicago/LOC"]);
  assert.match(await page.locator("mark").first().getAttribute("data-label"), /^PER \d+%$/);
  await page.getByRole("button", { name: "bold" }).click();
  await page.getByRole("heading", { name: /^Why “/ }).waitFor();
  assert.equal(await page.locator("img, #marked b, #rows b, .reason b").count(), 0);
});

test("the keyboard alone tags, chooses a word and explains it", async (t) => {
  const page = await visit(t);
  await box(page).focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.type("The mice ran.");
  const tabTo = async (name) => {
    for (let i = 0; await page.evaluate(() => document.activeElement.textContent) !== name; i++) {
      assert(i < 40, `Tab never reaches ${name}`);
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
  assert.match(await page.locator("#reasons").innerText(), /part of speech: noun \(NOUN\)[^]*base form: mouse/);
  assert.deepEqual(await page.locator("[aria-current] > *").allTextContents(), ["mice", "NOUN", "mouse", "O", "O", "O"]);
});

test("Why is in words, strongest first, with the code on request", async (t) => {
  const page = await visit(t);
  await tag(page, "We spoke with Dr. Okafor at ann@example.org.");
  await why(page, "Okafor");
  const first = page.locator("#reasons section").first();
  await first.locator("summary").click();
  assert.match(await first.innerText(), /^names: person \(B-PER\)[^]*the word before is “Dr\.”/);
  assert.doesNotMatch(await page.locator("#reasons").innerText(), /\[-?\d\]|\(word/);
  await page.getByLabel("Show the code").check();
  assert.match(await first.innerText(), /\[-1\]=dr\./i);
  const strengths = (await first.locator("code").allInnerTexts()).map((code) => parseFloat(code.slice(1)));
  assert.deepEqual(strengths, strengths.toSorted((a, b) => b - a));
  await why(page, "ann@example.org");
  assert.match(await first.innerText(), /e-mail address[^]*a built-in pattern/);
});

for (const viewport of [{ width: 1100, height: 500 }, { width: 360, height: 600 }]) {
  test(`a clicked entity's answer comes first and in view at ${viewport.width} pixels`, async (t) => {
    const page = await visit(t, { viewport });
    await why(page, "Siemens");
    await page.locator("#reasons").evaluate((reasons) => reasons.scrollTo(0, 1000));
    await why(page, "March 2024");
    const answer = page.locator("#reasons h3").first();
    assert.match(await answer.innerText(), /^dates and amounts: date/);
    assert(await isInView(answer));
  });
}

test("an entity shows its full name or its value", async (t) => {
  const page = await visit(t);
  await tag(page, "Susan Miller raised $40 million. Then Miller left.");
  await why(page, "Miller");
  assert.match(await page.locator("#entity").innerText(), /^Miller: person, \d+% sure; in full Susan Miller$/);
  await why(page, "$40 million");
  assert.match(await page.locator("#entity").innerText(), /; value 40000000 USD$/);
  assert.equal(await page.locator("mark", { hasText: "$40" }).getAttribute("title"), "amount of money: 40000000 USD");
});

test("a text in another language is named so, and can be explained and copied", async (t) => {
  const page = await visit(t);
  await tag(page, "Die Kinder wohnen seit vielen Jahren mit ihren Eltern in Berlin, und sie gehen dort auch zur Schule.");
  await seeText(page, "#status", "tagged by the model german");
  await why(page, "Berlin");
  assert.match(await page.locator("#reasons h3").first().innerText(), /^names: place/);
  assert.match(await copied(page, "CoNLL-U"), /\tKinder\tKind\tNOUN\t/);
});

test("it says when the model of a detected language looks for no entities", async (t) => {
  const page = await visit(t);
  const listing = await page.evaluate(async () => (await fetch("v1/models")).json());
  listing.models.find((model) => model.name === "german").types = {};
  await page.route("**/v1/models", (route) => route.fulfill({ json: listing }));
  await page.reload();
  await settled(page);
  await tag(page, "Die Kinder wohnen seit vielen Jahren bei ihren Eltern, und sie gehen dort auch zur Schule.");
  await seeText(page, "#status", "this model does not look for entities");
});

test("tags and layers have their plain names", async (t) => {
  const page = await visit(t);
  await page.getByLabel("detailed tag").check();
  await page.getByRole("columnheader", { name: "detailed tag" }).waitFor();
  for (const [label, name] of [["PROPN", "proper noun"], ["VBD", "verb in the past"], ["I-PER", "person, continued"]]) {
    assert.equal(await page.getByRole("cell", { name: label }).first().getAttribute("title"), name);
  }
  assert.match(await page.locator("mark", { hasText: "Siemens" }).getAttribute("title"), /^organisation/);
});

test("the model and the layers can be chosen, and outlast Back", async (t) => {
  const page = await visit(t);
  await tag(page, "Die Kinder wohnen in Berlin.");
  await page.getByLabel("Model").selectOption("german");
  await page.getByRole("cell", { name: "Kind", exact: true }).waitFor();
  await layer(page, "feats").check();
  await page.getByRole("cell", { name: /Case=Nom/ }).first().waitFor();
  await page.getByRole("link", { name: "API" }).click();
  await page.waitForURL(/openapi/);
  await page.goBack();
  await shown(page, "Die Kinder wohnen in Berlin.");
  assert.equal(await page.getByLabel("Model").inputValue(), "german");
  assert.deepEqual((await page.locator("thead th").allTextContents()).slice(0, 5), ["word", "part of speech", "grammar", "base form", "names"]);
});

test("it says when entities were not looked for", async (t) => {
  const page = await visit(t);
  await tag(page, "It rains.");
  assert.match(await page.locator("#status").innerText(), /^0 entities/);
  for (const name of ["ner", "extra", "personal"]) await layer(page, name).uncheck();
  await seeText(page, "#status", /^3 words · 1 sentence · entities were not looked for/);
});

test("a model of one's own says what it always does, and what it does not", async (t) => {
  const model = join(folder, "own.model");
  const corpus = saved("own.conll", "they P\nrow V\n\nthey P\nsink V\n\n");
  execFileSync(chaintag, ["train", "-o", model, "-t", saved("own.template", "set candidates = 2\nword"), corpus], { stdio: "pipe" });
  const page = await visit(t, {}, await serve("-m", model));
  await tag(page, "they row");
  await seeText(page, "#status", "this model does not look for entities");
  await page.getByRole("button", { name: "they" }).click();
  await seeText(page, ".reason", "this word is always so labelled");
});

test("the redacted text is shown, with its options", async (t) => {
  const page = await visit(t);
  const text = "Susan Miller met John Smith in Chicago.";
  const see = (want) => page.waitForFunction((want) => document.getElementById("redacted").innerText === want, want);
  await tag(page, text);
  await page.getByLabel("Redacted").check();
  await see("[PER] met [PER] in [LOC].");
  assert(await isInView(page.locator("#redacted p")));
  await page.getByLabel("Replace with").selectOption("number");
  await page.locator("#types").getByLabel("place").uncheck();
  await see("[PER_1] met [PER_2] in Chicago.");
  await page.getByLabel("Keep").fill("Acme; Susan Miller");
  await page.keyboard.press("Enter");
  await see("Susan Miller met [PER_1] in Chicago.");
  assert.equal(await copied(page, "redacted"), "Susan Miller met [PER_1] in Chicago.");
  await page.getByLabel("Threshold").fill("7");
  await page.keyboard.press("Enter");
  await seeText(page, "#error", "at most 1");
  await page.getByLabel("Threshold").fill("0.9");
  await page.getByLabel("Replace with").selectOption("hash");
  await seeText(page, "#error", "secret key");
  await page.getByLabel("Secret key").fill("a long random secret");
  await page.keyboard.press("Enter");
  await seeText(page, "#redacted", /met \[PER_[0-9a-f]{12}\]/);
});

test("what is copied is what the command gives for the text as it now is", async (t) => {
  const page = await visit(t);
  for (const [name, ...flags] of [["JSON", "documents", "--layers=upos,lemma,ner,extra,personal"], ["CoNLL-U", "conllu", "--layers=all"], ["redacted", "redacted"]]) {
    const text = `😀 Mail Susan Miller the ${name} at sm@example.org.\n\nShe didn't pay $40.`;
    await box(page).fill(text);
    assert.equal(await copied(page, name), command(text, "--to", ...flags));
  }
  assert.match(await copied(page, "CoNLL-U"), /extra=B-MONEY/);
  await page.evaluate(() => void Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.getByRole("button", { name: "Copy redacted" }).click();
  await page.getByText("Press Ctrl+C").waitFor();
  assert.match(await page.getByLabel("Text to copy").inputValue(), /Mail \[PER\] the redacted at \[EMAIL\]/);
});

test("CRLF keeps its offsets, from a file or the clipboard", async (t) => {
  const page = await visit(t);
  const check = async (text) => {
    assert.equal(await copied(page, "JSON"), command(text, "--to=documents", "--layers=upos,lemma,ner,extra,personal"));
    assert.deepEqual(await marks(page), ["Susan Miller/PER"]);
  };
  const text = "It rains.\r\n\r\nSo we met Susan Miller.\r\n";
  await drop(page, "notes.txt", Buffer.from(`\ufeff${text}`));
  await seeText(page, "#marked", "It rains");
  await check(`\ufeff${text}`);
  await paste(page, text.replace("rains", "snows"));
  await check(text.replace("rains", "snows"));
});

test("a dropped file is read as it was saved, and shown as a reader sees it", async (t) => {
  const page = await visit(t);
  const html = "<p>Zoë &amp; I met <i>Susan</i> Miller.<script>Chicago</script><p>";
  for (const [name, bytes, last] of [
    ["a.html", Buffer.from(`\ufeff${html}One`, "utf16le"), "One"],
    ["b.htm", Buffer.from(`<!-- <meta charset=koi8-r> --><meta charset="windows-1252">${html}Two`, "latin1"), "Two"],
    ["c.html", Buffer.from(`<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">${html}Three`, "latin1"), "Three"],
    ["d.md", Buffer.from("Zoë & I met [*Susan* Miller](http://example.org).\n\n# Four"), "Four"],
  ]) {
    await drop(page, name, bytes);
    await shown(page, `Zoë & I met Susan Miller.\n${last}`);
    assert.equal((await marks(page)).findLast((mark) => mark.endsWith("PER")), "Susan Miller/PER");
  }
  await drop(page, "old.txt", Buffer.from("Zoë left.", "latin1"));
  await page.getByText("old.txt is not text in UTF-8").waitFor();
});

test("text that follows a page is read as text", async (t) => {
  const page = await visit(t);
  await drop(page, "page.html", Buffer.from("<p>Hello"));
  await shown(page, "Hello");
  assert.equal(await page.getByLabel("Read as").inputValue(), "html");
  await paste(page, "If a<b then call Susan Miller.");
  assert.equal(await page.getByLabel("Read as").inputValue(), "text");
  assert.equal(await copied(page, "redacted"), "If a<b then call [PER].");
});

test("of 2 MB only what is in view is rendered, and a new result starts at the top", async (t) => {
  const page = await visit(t);
  page.setDefaultTimeout(120_000);
  const elements = () => page.locator("mark, tr").count();
  await paste(page, `${"Susan Miller met John Smith in Chicago.\n\n".repeat(50_000)}We then flew to Paris.`);
  await seeText(page, "#status", "50,001 sentences");
  assert.equal(await box(page).inputValue(), "");
  assert(await elements() < 1000);
  await page.locator("#marked").evaluate((text) => text.scrollTo(0, 1e9));
  await why(page, "Paris");
  assert.equal(await page.locator("[aria-current] th").innerText(), "Paris");
  await page.waitForFunction(() => !document.querySelector("#marked > div").hasChildNodes());
  await page.locator("#rows").scrollIntoViewIfNeeded();
  assert(await isInView(page.locator("[aria-current]")));
  assert(await elements() < 1000);
  await tag(page, "We go on. ".repeat(70).trim());
  assert.deepEqual(await page.locator("#marked, #rows").evaluateAll((all) => all.map((list) => list.scrollTop)), [0, 0]);
});

test("what is over the limit is refused unread, in MB", async (t) => {
  const page = await visit(t, {}, await serve("--max-body", "512K"));
  page.on("request", (request) => assert.fail(`it asked for ${request.url()}`));
  await page.evaluate(() => void (Blob.prototype.arrayBuffer = undefined));
  await page.locator("#file").setInputFiles(saved("book.txt", "x".repeat(3 << 20)));
  await page.getByText("book.txt has 3 MB, and this server takes 0.5 MB").waitFor();
  await paste(page, "é".repeat(300_000));
  await page.getByText("The text has 0.58 MB, and this server takes 0.5 MB").waitFor();
});

test("each type has a colour of its own, whatever came before", async (t) => {
  const page = await visit(t);
  const colours = await page.evaluate(async () => {
    const { paint } = await import("./names.js");
    const { models } = await (await fetch("v1/models")).json();
    const types = [...new Set(models.flatMap((model) => Object.values(model.types).flat())), "DRUG", "GENE", "DOSE"];
    const colourOf = (type) => {
      const mark = document.body.appendChild(document.createElement("mark"));
      paint(mark, type, types);
      return getComputedStyle(mark).backgroundColor;
    };
    return { backwards: types.toReversed().map(colourOf).reverse(), forwards: types.map(colourOf) };
  });
  assert.equal(new Set(colours.forwards).size, colours.forwards.length);
  assert.deepEqual(colours.forwards, colours.backwards);
  const colourOfMail = async (visited, text) => {
    await tag(visited, text);
    return visited.locator("#marked mark").last().evaluate((mark) => getComputedStyle(mark).backgroundColor);
  };
  assert.equal(await colourOfMail(page, "See http://example.org or ann@example.org"), await colourOfMail(await visit(t), "Mail ann@example.org"));
});

test("a server with a token asks for it, and says if it is wrong", async (t) => {
  const page = await visit(t, {}, await serve("--token-file", saved("token", "sesame\r\n")));
  await page.getByText("This server needs its token").waitFor();
  await page.keyboard.type("barley€\n");
  await page.getByText("That token is wrong").waitFor();
  await page.keyboard.type("sesame\n");
  await page.locator("mark").first().waitFor();
});

test("a server that has stopped is named as the cause", async (t) => {
  const page = await visit(t, {}, await serve());
  servers.at(-1).kill("SIGKILL");
  await once(servers.at(-1), "exit");
  await page.getByRole("button", { name: "Tag", exact: true }).click();
  await seeText(page, "#error", "The server does not answer. Start chaintag serve");
});

for (const [colorScheme, width] of [["light", 1100], ["dark", 1100], ["light", 360], ["dark", 360]]) {
  test(`it fits ${width} pixels in ${colorScheme}, also with a long word`, async (t) => {
    const page = await visit(t, { colorScheme, viewport: { width, height: 800 }, deviceScaleFactor: 1.5 });
    await why(page, "Siemens");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${colorScheme}-${width}.png`), fullPage: true });
    await layer(page, "feats").check();
    await settled(page);
    await tag(page, `Susan saw ${"x".repeat(300)}.`);
    await page.getByRole("button", { name: "xxx" }).click();
    await page.getByRole("heading", { name: "Why “xxx" }).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert(await page.locator("#rows").evaluate((rows) => rows.scrollWidth === rows.clientWidth));
    const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    assert.equal(red > 128, colorScheme === "light");
  });
}
