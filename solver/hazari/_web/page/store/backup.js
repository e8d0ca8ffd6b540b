// A file of all that the page keeps, and adding one to it. tests/stored has a sample of each version.

import { built } from "../../engine/built.js";
import { notify } from "../notices.js";
import { redraw } from "../view.js";
import { download } from "./download.js";
import { nothingKept, parsed, readKept } from "./format.js";
import { merged } from "./merge.js";
import { keptByNewer } from "./other-rules.js";
import { keepAllOrNone, keptByRules } from "./store.js";

/**
 * @import { Kept } from "./format.js"
 * @import { Fate } from "./merge.js"
 */

const FORMAT = "hazari-backup";
const VERSION = 1;
const MOST_BYTES = 50e6; // far more than a browser keeps, so that a film is not read to be refused

/** By the player's own clock, with the year first. */
function today() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}

/** What a newer version has kept goes in as it is, and that version will read it. */
export function saveBackup() {
  const backup = { format: FORMAT, version: VERSION, kept: { ...keptByRules(), ...keptByNewer() } };
  download(`${FORMAT}-${today()}.json`, "application/json", JSON.stringify(backup));
}

/**
 * @param {string} text
 * @returns {[string, Kept][] | "badBackup" | "newerBackup"} Each with the name of its house rules.
 */
function readBackup(text) {
  const { format, version, kept } = parsed(text);
  if (format !== FORMAT) return "badBackup";
  if (Number.isInteger(version) && version > VERSION) return "newerBackup";
  const parts = Object.entries(kept ?? {}).map(([name, part]) => ({ name, ...readKept(part) }));
  if (parts.some(({ fault }) => fault === "newer")) return "newerBackup";
  if (version !== VERSION || !parts.length || parts.some(({ fault }) => fault)) return "badBackup";
  // Only a later release can know a house rule that this one does not.
  if (parts.some(({ name }) => !Object.hasOwn(built.ruleSets, name))) return "newerBackup";
  return parts.map((part) => [part.name, part.kept]);
}

function handsKept() {
  return Object.values(keptByRules()).reduce((sum, { history }) => sum + history.length, 0);
}

/** @param {[string, Kept][]} parts */
function add(parts) {
  const before = handsKept();
  /** @type {Set<Fate>} */
  const fates = new Set();
  const isKept = keepAllOrNone(() => {
    const own = keptByRules();
    const each = parts.map(([name, theirs]) => {
      const { kept, fate } = merged(own[name] ?? nothingKept(), theirs);
      fates.add(fate);
      return [name, kept];
    });
    return Object.fromEntries(each);
  });
  if (fates.size > 1) fates.delete("none");
  if (isKept) notify("imported", { count: handsKept() - before, fates: [...fates] });
  else notify("cannotImport");
}

/**
 * It is added whole or not at all.
 * @param {File} file
 */
export async function importBackup(file) {
  const parts = readBackup(file.size > MOST_BYTES ? "" : await file.text().catch(() => ""));
  if (typeof parts === "string") notify(parts);
  else add(parts);
  redraw();
}
