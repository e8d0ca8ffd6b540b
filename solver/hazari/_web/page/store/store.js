// Keeping the match, the history and the settings. They are one text, so a write is all or nothing.

import { built } from "../../engine/built.js";
import { notify, withdraw } from "../notices.js";
import { redraw } from "../view.js";
import { nothingKept, readKept } from "./format.js";

/** @import { Kept, Preferences } from "./format.js" */

// Sites with other house rules may share a host, and their deals must not mix.
const KEY = `hazari ${built.rulesName}`;

export let kept = nothingKept();
/** @type {string | null} The stored text that `kept` began from. */
let seen = null;
let mayWrite = true;
let hasUnsaved = false;

export function openStore() {
  catchUp();
  addEventListener("storage", () => {
    if (catchUpWithOtherTab()) redraw();
  });
}

/** @param {string | null} text */
function readText(text) {
  return text === null ? { kept: nothingKept(), fault: null } : readKept(text);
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

function write() {
  if (!mayWrite) return;
  const text = JSON.stringify(kept);
  try {
    localStorage.setItem(KEY, text);
    [seen, hasUnsaved] = [text, false];
    withdraw("full");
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

/** All but the settings, and with it every damaged copy. */
export function eraseHistory() {
  catchUp();
  try {
    for (const key of damagedKeys()) localStorage.removeItem(key);
    mayWrite = true;
    for (const notice of /** @type {const} */ (["newer", "unsafe", "damaged"])) withdraw(notice);
  } catch {
    // Storage is blocked, so only this tab has anything to forget.
  }
  change({ ...nothingKept(), settings: kept.settings });
}
