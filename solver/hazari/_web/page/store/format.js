// What the page keeps, and reading it back. tests/stored has a sample of each version.

import { built } from "../../engine/built.js";
import { readArrangement, readCards } from "../../engine/input.js";

export const VERSION = 2;
export const LEVELS = /** @type {const} */ (["novice", "casual", "master"]);
export const THEMES = /** @type {const} */ (["auto", "light", "dark"]);
export const STAGES = /** @type {const} */ (["arranging", "tricks", "graded", "over"]);
export const SIZES = [3, 3, 3, 4];

/**
 * @typedef {object} Preferences
 * @property {"en" | "bn" | null} language
 * @property {typeof THEMES[number]} theme
 * @property {import("../../engine/types.js").Objective} objective
 * @property {number | null} seat
 * @property {boolean} freeFourth
 * @property {typeof LEVELS[number]} level
 * @property {"suit" | "value"} sort
 *
 * @typedef {object} Task A hand that is being arranged.
 * @property {string[]} hand
 * @property {string[][]} draft Four groups, full or not.
 * @property {number} hints 1 has given a clue to the best split, and 2 has laid it out.
 * @property {boolean} freeFourth
 *
 * @typedef {object} MatchFields
 * @property {number} seed Of its cards and its bots. Its deals in the history carry it.
 * @property {typeof LEVELS[number]} level
 * @property {number} firstSeat
 * @property {number} number How many deals came before this one.
 * @property {string[][]} others The bots' hands, in the order of play after yours.
 * @property {typeof STAGES[number]} stage
 * @property {number} turned How many tricks are face up.
 * @typedef {Task & MatchFields} Match
 *
 * @typedef {Task & { again: boolean, graded: boolean }} Practice `again` marks an old mistake.
 *
 * @typedef {object} Table The rest of a deal. Lists go round from you, in the order of play.
 * @property {number} match
 * @property {typeof LEVELS[number]} level
 * @property {number[]} seats
 * @property {string[]} others
 * @property {number[]} points
 * @property {boolean} ends Whether it decided its match.
 *
 * @typedef {object} Attempt A hand as you arranged it. Figures are in points.
 * @property {number} time In milliseconds since 1970.
 * @property {string} groups With | between them.
 * @property {boolean} freeFourth
 * @property {number} expected
 * @property {number} loss
 * @property {import("../../engine/types.js").Grade} grade
 * @property {boolean} hinted
 * @property {Table | null} table Null in practice.
 *
 * @typedef {object} Kept
 * @property {number} version
 * @property {Preferences} settings
 * @property {Match | null} match
 * @property {Practice | null} practice
 * @property {Practice[]} shelved Hands that were begun, and then left for another.
 * @property {Attempt[]} history Oldest first.
 *
 * @typedef {(value: any) => boolean} Check It may throw instead of answering false.
 */

/** @type {(...choices: unknown[]) => Check} */
const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value);
/** @type {(length: number, check: Check) => Check} */
const listOf = (length, check) => (value) => value.length === length && value.every(check);
/** @type {(checks: Record<string, Check>) => Check} */
const having = (checks) => (value) => Object.keys(checks).every((key) => checks[key](value[key]));

const isSwitch = oneOf(true, false);
const isSeat = oneOf(1, 2, 3, 4);
/** @type {Check} */
const isAmount = (value) => Number.isFinite(value) && value >= 0 && value <= 360;
/** @type {Check} */
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
/** @type {Check} */
const isHand = listOf(13, oneOf(...built.cards));
/** @type {Check} */
const isGroups = (value) =>
  /^[2-9TJQKACDHS |]+$/.exec(value)?.[0] === value && !!readArrangement(value);

/** @type {Check} */
const isTask = ({ hand, draft, hints, freeFourth }) =>
  isHand(hand) &&
  readCards(hand).length >= readCards(draft.flat()).length &&
  listOf(4, (group) => group.every(oneOf(...hand)))(draft) &&
  SIZES.every((size, group) => draft[group].length <= size) &&
  oneOf(0, 1, 2)(hints) &&
  isSwitch(freeFourth);

const SETTINGS = {
  language: oneOf(null, "en", "bn"),
  theme: oneOf(...THEMES),
  objective: oneOf(...built.objectives),
  seat: oneOf(null, 1, 2, 3, 4),
  freeFourth: isSwitch,
  level: oneOf(...LEVELS),
  sort: oneOf("suit", "value"),
};
const hasMatchFields = having({
  seed: isCount,
  level: SETTINGS.level,
  firstSeat: isSeat,
  number: (number) => isCount(number) && number < built.mostDeals,
  others: listOf(3, isHand),
  stage: oneOf(...STAGES),
  turned: oneOf(0, 1, 2, 3, 4),
});
/** @type {Check} */
const isMatch = (match) =>
  isTask(match) && hasMatchFields(match) && !!readCards([match.hand, ...match.others].flat());
/** @type {Check} */
const isPractice = (value) => isTask(value) && having({ again: isSwitch, graded: isSwitch })(value);
const isTable = having({
  match: isCount,
  level: SETTINGS.level,
  seats: listOf(4, isSeat),
  others: listOf(3, isGroups),
  points: listOf(4, isAmount),
  ends: isSwitch,
});
const isAttempt = having({
  time: (time) => isCount(time) && !Number.isNaN(new Date(time).getTime()),
  groups: isGroups,
  freeFourth: isSwitch,
  expected: isAmount,
  loss: isAmount,
  grade: oneOf(...built.grades),
  hinted: isSwitch,
  table: (table) => table === null || isTable(table),
});

/**
 * Deals by different house rules must not mix, so each set has its own text in `localStorage`.
 * @param {string} rulesName
 */
export function keyFor(rulesName) {
  return `hazari ${rulesName}`;
}

/** @returns {Kept} */
export function nothingKept() {
  return {
    version: VERSION,
    settings: {
      language: null,
      theme: "auto",
      objective: "tricks",
      seat: null,
      freeFourth: built.settings.free_fourth,
      level: "casual",
      sort: "value",
    },
    match: null,
    practice: null,
    shelved: [],
    history: [],
  };
}

/**
 * @param {Check} check
 * @param {unknown} value
 */
function passes(check, value) {
  try {
    return check(value);
  } catch {
    return false;
  }
}

/** @param {string} text */
export function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** @param {any} stored */
function migrated(stored) {
  return stored.version === 1 ? { ...stored, version: 2, shelved: [] } : stored;
}

/**
 * Whatever is sound in what was stored.
 * @param {unknown} value
 * @returns {{ kept: Kept, fault: "damaged" | "newer" | null }}
 */
export function readKept(value) {
  const [stored, kept] = [migrated(value ?? {}), nothingKept()];
  if (Number.isInteger(stored.version) && stored.version > VERSION) return { kept, fault: "newer" };
  let isWhole = stored.version === VERSION;
  /** @type {(check: Check, part: unknown) => boolean} */
  const sound = (check, part) => {
    const passed = passes(check, part);
    isWhole &&= passed;
    return passed;
  };
  for (const [name, check] of Object.entries(SETTINGS)) {
    const setting = stored.settings?.[name];
    if (sound(check, setting)) Object.assign(kept.settings, { [name]: setting });
  }
  if (stored.match !== null && sound(isMatch, stored.match)) kept.match = stored.match;
  if (stored.practice !== null && sound(isPractice, stored.practice)) {
    kept.practice = stored.practice;
  }
  /** @type {(check: Check, list: any[]) => any[]} */
  const soundOf = (check, list) =>
    sound(Array.isArray, list) ? list.filter((each) => sound(check, each)) : [];
  kept.shelved = soundOf(isPractice, stored.shelved);
  kept.history = soundOf(isAttempt, stored.history);
  return { kept, fault: isWhole ? null : "damaged" };
}
