// The API's names and values, for people.

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const LIST = new Intl.ListFormat("en-GB");
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

// A person makes a "ruling", and may "undo" it. The API calls those a rewind and a restore. Only the server's own
// phrases are matched, so that a skill named Rewind keeps its name.
const API_NOUN =
  /(?<=\b(?:undoes|undid|Only a|This|The|One|later|but the) )rewind(?=s? (?:\d|brings|would|reaches|can't|are in|make it))/;

/**
 * A sentence of the server's, in the page's words.
 * @param {string} text
 */
export const inOurWords = (text) =>
  text
    .replace(new RegExp(API_NOUN, "g"), "ruling")
    .replace("restore the newest first", "undo the newest first")
    .replace("so it can't be rewound", "so it can't be ruled on");

/**
 * An event's text. The reason that follows an undoing is the GM's own words, and stays as it is.
 * @param {Pick<Api.Event, "text" | "data">} event
 */
export function textOf({ text, data }) {
  if (data.type === "rewind.insertion_refused") return inOurWords(text);
  return data.type === "rewind.ruled" && data.mode === "restore" ? text.replace(API_NOUN, "ruling") : text;
}

/**
 * `skill_points` reads "skill points". `ac`, and two letters with no vowel, such as `gm`, are taken for initials.
 * @param {string | number} name
 */
export const words = (name) =>
  String(name)
    .replaceAll("_", " ")
    .replace(/\b(?:ac|[b-df-hj-np-tv-xz]{2})\b/g, (initials) => initials.toUpperCase());

/** @param {string | number} name */
export const label = (name) => words(name).replace(/^./, (first) => first.toUpperCase());
/** @param {number} value */
export const number = (value) => value.toLocaleString("en").replace("-", "−");
/** @param {number} value */
export const signed = (value) => (value < 0 ? number(value) : `+${number(value)}`);
/** @param {number} amount @param {string} one */
export const count = (amount, one, many = `${one}s`) => `${number(amount)} ${amount === 1 ? one : many}`;
/** @param {string[]} items */
export const listed = (items) => LIST.format(items);
/** @param {string} at */
export const dateAndTime = (at) => CALENDAR.format(new Date(at));

/**
 * Only what is certain reads 100%, and only what is impossible 0%.
 * @param {number} chance
 */
export function percent(chance) {
  if (chance > 0 && chance < 0.01) return "under 1%";
  return chance < 1 && chance > 0.99 ? "over 99%" : `${Math.round(chance * 100)}%`;
}

/** @param {string} at */
export function shortTime(at) {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return (isToday ? CLOCK : CALENDAR).format(new Date(at));
}

/**
 * The number in "#12" or "12", however wide its characters were typed.
 * @param {string} text
 */
export const actionNumber = (text) => Number(text.normalize("NFKC").match(/^\s*#?\s*(\d{1,15})\s*$/)?.[1]) || null;
