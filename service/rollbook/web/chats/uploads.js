// What is sent of an old chat: its rolls and who made them. Maps, talk and passwords stay in the browser.

import { valuesIn } from "./leveldb.js";

/** @typedef {Record<string, any>} Stored One of Foundry's documents. */

const MESSAGES = /^(.*\/)(?:messages\/CURRENT|messages\.db|chat\.db)$/;
const SETTINGS = ["midi-qol.ConfigSettings", "pf2e.metagame_tokenSetsNameVisibility"];
const OF_A_ROLL = ["_id", "author", "user", "timestamp", "_stats", "speaker", "whisper", "blind", "roll", "rolls"];
const DICE_IN_HTML = /\b(dice-roll|dice-total|inline-result|roll-die)\b/;
const LONGEST_FLAVOR = 2000;

/** @param {File} file */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {Stored} stored @param {string[]} names */
const only = (stored, names) => Object.fromEntries(names.map((name) => [name, stored[name]]));

/** @param {Stored} message */
function needed(message) {
  const content = DICE_IN_HTML.exec(message.content)?.[0]; // enough to count the dice that are left out
  if (!message.roll && !message.rolls?.length) return { _id: message._id, content };
  return { ...only(message, OF_A_ROLL), content, flavor: String(message.flavor ?? "").slice(0, LONGEST_FLAVOR) };
}

/** @param {File[]} chosen All the files in a world's folder. */
export async function foundryUpload(chosen) {
  const files = new Map(chosen.map((file) => [file.webkitRelativePath, file]));
  const [data, ...more] = new Set([...files.keys()].flatMap((path) => MESSAGES.exec(path)?.[1] ?? []));
  if (!data) throw new Error("That folder holds no chat. Choose a world's own folder, which has its world.json.");
  if (more.length > 0) throw new Error("That folder holds several worlds. Choose one world's own folder.");

  /** @param {string[]} names The store's, in each version of Foundry. */
  async function documents(...names) {
    try {
      return await documentsIn(files, data, names);
    } catch (cause) {
      const advice = "Close the world in Foundry, and choose its folder again.";
      throw new Error(`The world's ${names[0]} are locked, cut short or damaged. ${advice}`, { cause });
    }
  }

  const manifest = files.get(data.replace(/data\/$/, "world.json"));
  const lines = [
    ...(manifest ? [{ world: only(JSON.parse(await textOf(manifest)), ["title"]) }] : []),
    ...(await documents("users")).map((user) => ({ user: only(user, ["_id", "name", "role", "permission"]) })),
    ...(await documents("settings")).filter(({ key }) => SETTINGS.includes(key)).map((setting) => ({ setting })),
    ...(await documents("messages", "chat")).map((message) => ({ message: needed(message) })),
  ];
  return new Blob(lines.map((line) => `${JSON.stringify(line)}\n`));
}

/**
 * An upgraded world may still have an older store beside the one in use.
 * @param {Map<string, File>} files @param {string} data @param {string[]} names @returns {Promise<Stored[]>}
 */
async function documentsIn(files, data, names) {
  const folder = `${data}${names[0]}/`;
  if (files.has(`${folder}CURRENT`)) {
    const inFolder = [...files.keys()].flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length) : []));
    /** @param {string} name */
    const read = async (name) => new Uint8Array(await /** @type {File} */ (files.get(folder + name)).arrayBuffer());
    return (await valuesIn(read, inFolder, `!${names[0]}!`)).map((value) => JSON.parse(value));
  }
  const file = names.map((name) => files.get(`${data}${name}.db`)).find(Boolean);
  const lines = file ? (await textOf(file)).split(/[\r\n]/).filter((line) => line.trim()) : [];
  const latest = new Map(lines.map((line) => JSON.parse(line)).map((stored) => [stored._id, stored]));
  return [...latest.values()].filter((stored) => stored._id && !stored.$$deleted);
}

/** @param {File} file A saved chat archive. */
export async function roll20Upload(file) {
  const text = await textOf(file);
  const page = new DOMParser().parseFromString(text, "text/html");
  const title = page.querySelector("title")?.outerHTML ?? "";
  const messages = [...page.querySelectorAll("div[data-messageid]")];
  if (messages.length === 0) {
    const stored = /\bmsgdata\s*=\s*["'][^"']*["']?/.exec(text);
    if (!stored) throw new Error(`${file.name} is not a saved Roll20 chat archive.`);
    return new Blob([title, stored[0]]);
  }
  // The parser would close a message that is cut short, and so hide the loss.
  const last = text.slice(text.lastIndexOf("data-messageid"));
  if (last.split(/<\/div/i).length <= last.split(/<div/i).length) {
    throw new Error(`${file.name} is cut short. Let the whole archive load, and save it again.`);
  }
  for (const message of messages) {
    message.replaceChildren(...message.querySelectorAll(".by, .formula, .rolled, .inlinerollresult"));
  }
  return new Blob([title, ...messages.map((message) => message.outerHTML)]);
}
