// Keeping the match, the history and the settings. They are one text, so a write is all or nothing.

import { built } from "../../engine/built.js";
import { notify, withdraw } from "../notices.js";
import { redraw } from "../view.js";
import { keyFor, nothingKept, parsed, readKept } from "./format.js";
import { eraseOtherRules, keepByOtherRules, keptByOtherRules } from "./other-rules.js";

/** @import { Kept, Preferences } from "./format.js" */

const KEY = keyFor(built.rulesName);

export let kept = nothingKept();
/** @type {string | null} The stored text that `kept` began from. */
let seen = null;
let mayWrite = true;
let hasUnsaved = false;
let hasAskedToStay = false;

export function openStore() {
  catchUp();
  if (seen === null) carryOverFromOtherRules();
  addEventListener("storage", () => {
    if (catchUpWithOtherTab()) redraw();
  });
}

/** The first visit after the house rules have changed keeps the player's settings, and says so. */
function carryOverFromOtherRules() {
  const earlier = Object.values(keptByOtherRules());
  if (!earlier.length) return;
  keepSettings({ ...earlier[0].settings, freeFourth: kept.settings.freeFourth });
  if (earlier.some(({ match, history }) => match || history.length)) notify("otherRules");
}

/** @returns {Record<string, Kept>} By the name of its house rules, with this site's first. */
export function keptByRules() {
  return { [built.rulesName]: kept, ...keptByOtherRules() };
}

/**
 * Writes all of these or, if one cannot be written, none.
 * @param {() => Record<string, Kept>} changed Called once this tab has caught up.
 * @returns {boolean} Whether they were written.
 */
export function keepAllOrNone(changed) {
  catchUpWithOtherTab();
  if (!mayWrite) return false;
  const { [built.rulesName]: own = kept, ...others } = changed();
  const keys = Object.keys(others).map(keyFor);
  const before = keys.map((key) => localStorage.getItem(key));
  try {
    for (const name in others) keepByOtherRules(name, others[name]);
    store(own);
    return true;
  } catch {
    for (const [place, text] of before.entries()) {
      if (text === null) localStorage.removeItem(keys[place]);
      else if (text !== localStorage.getItem(keys[place])) localStorage.setItem(keys[place], text);
    }
    return false;
  }
}

/** @param {string | null} text */
function readText(text) {
  return text === null ? { kept: nothingKept(), fault: null } : readKept(parsed(text));
}

/** @param {Kept} some */
function gameIn({ match, practice, history }) {
  return JSON.stringify([match, practice, history.length]);
}

/** @returns {boolean} Whether the stored text had changed. */
function catchUp() {
  let text;
  try {
    text = localStorage.getItem(KEY);
  } catch {
    if (mayWrite) notify("blocked");
    mayWrite = false;
    return false;
  }
  if (text === seen) return false;
  const read = readText(text);
  // Moves that found no room still stand, unless the other tab has made one too.
  const ownGameStands = hasUnsaved && gameIn(read.kept) === gameIn(readText(seen).kept);
  kept = ownGameStands ? { ...kept, settings: read.kept.settings } : read.kept;
  [seen, mayWrite, hasUnsaved] = [text, true, ownGameStands];
  if (read.fault === "newer") leaveAlone("newer");
  if (read.fault === "damaged") setAside(text ?? "");
  return true;
}

function catchUpWithOtherTab() {
  const before = gameIn(kept);
  const changed = catchUp();
  if (gameIn(kept) !== before) notify("otherTab");
  return changed;
}

/** @param {"newer" | "unsafe"} reason */
function leaveAlone(reason) {
  mayWrite = false;
  notify(reason);
}

/**
 * A damaged text is written over only once there is a copy of it.
 * @param {string} text
 */
function setAside(text) {
  try {
    localStorage.setItem(`${KEY} damaged ${Date.now()}`, text);
  } catch {
    return leaveAlone("unsafe");
  }
  notify("damaged");
  write();
}

/** @param {Kept} next */
function store(next) {
  const text = JSON.stringify(next);
  localStorage.setItem(KEY, text);
  [kept, seen, hasUnsaved] = [next, text, false];
  withdraw("full");
  if (next.match || next.history.length) askToStay();
}

/** A browser may clear a site's storage, unless asked not to. Some ask the player in turn. */
function askToStay() {
  if (!hasAskedToStay) navigator.storage?.persist?.().catch(() => false);
  hasAskedToStay = true;
}

function write() {
  if (!mayWrite) return;
  try {
    store(kept);
  } catch {
    hasUnsaved = true;
    notify("full");
  }
}

/**
 * Changes are dropped if another tab got there first.
 * @param {Partial<Kept>} changes
 */
export function keep(changes) {
  if (catchUpWithOtherTab()) return;
  withdraw("otherTab");
  kept = { ...kept, ...changes };
  write();
}

/** @param {Partial<Preferences>} changes */
export function keepSettings(changes) {
  catchUpWithOtherTab();
  keep({ settings: { ...kept.settings, ...changes } });
}

/**
 * Keeps some changes and draws the page.
 * @param {Partial<Kept>} changes
 * @param {string} [focus]
 */
export function change(changes, focus) {
  keep(changes);
  redraw(focus);
}

/** @param {Partial<Preferences>} changes */
export function changeSettings(changes) {
  keepSettings(changes);
  redraw();
}

function damagedKeys() {
  return Object.keys(localStorage).filter((key) => key.startsWith(`${KEY} damaged `));
}

/** The copies that were set aside, and a text that is being left alone. */
export function damagedTexts() {
  try {
    const copies = damagedKeys().map((key) => localStorage.getItem(key) ?? "");
    return mayWrite || seen === null ? copies : [...copies, seen];
  } catch {
    return [];
  }
}

/** All but the settings, under any house rules, and with it every damaged copy. */
export function eraseHistory() {
  catchUp();
  try {
    for (const key of damagedKeys()) localStorage.removeItem(key);
    eraseOtherRules();
    mayWrite = true;
    for (const notice of /** @type {const} */ (["newer", "unsafe", "damaged"])) withdraw(notice);
  } catch {
    // Storage is blocked, so only this tab has anything to forget.
  }
  change({ ...nothingKept(), settings: kept.settings });
}
