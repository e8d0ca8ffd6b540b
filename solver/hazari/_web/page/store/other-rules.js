// What was kept under other house rules: before the site changed them, or by another on its host.

import { built } from "../../engine/built.js";
import { keyFor, parsed, readKept } from "./format.js";

/** @import { Kept } from "./format.js" */

const NAMES = Object.keys(built.ruleSets).filter((name) => name !== built.rulesName);

/** @type {Map<string, ReturnType<typeof readKept> & { text: string }>} Checking takes a while. */
const lastRead = new Map();

/** @param {string} rulesName */
function read(rulesName) {
  const text = localStorage.getItem(keyFor(rulesName));
  if (text === null) return undefined;
  if (lastRead.get(rulesName)?.text !== text) {
    lastRead.set(rulesName, { ...readKept(parsed(text)), text });
  }
  return lastRead.get(rulesName);
}

/** @returns {Record<string, Kept>} By the name of its rules. */
export function keptByOtherRules() {
  try {
    const found = NAMES.flatMap((name) => {
      const stored = read(name);
      return stored && stored.fault !== "newer" ? [[name, stored.kept]] : [];
    });
    return Object.fromEntries(found);
  } catch {
    return {}; // Storage is blocked.
  }
}

/** @returns {Record<string, unknown>} What a newer version has kept, under any house rules. */
export function keptByNewer() {
  try {
    const names = Object.keys(built.ruleSets).filter((name) => read(name)?.fault === "newer");
    return Object.fromEntries(names.map((name) => [name, parsed(read(name)?.text ?? "")]));
  } catch {
    return {}; // Storage is blocked.
  }
}

/**
 * Throws if there is no room, or if this would write over what cannot be read.
 * @param {string} rulesName
 * @param {Kept} kept
 */
export function keepByOtherRules(rulesName, kept) {
  if (read(rulesName)?.fault) throw new Error(`what ${rulesName} keeps must be left alone`);
  localStorage.setItem(keyFor(rulesName), JSON.stringify(kept));
}

export function eraseOtherRules() {
  for (const name of Object.keys(keptByOtherRules())) localStorage.removeItem(keyFor(name));
}
