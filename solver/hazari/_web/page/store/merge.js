// Adding what another device kept to what this one keeps.

import { nothingKept, STAGES } from "./format.js";

/**
 * @import { Attempt, Kept, Match } from "./format.js"
 * @typedef {"none" | "taken" | "alreadyHere" | "playedOn" | "anotherInPlay"} Fate
 */

const BEYOND_SEEDS = 2 ** 48;

/** @param {Attempt} attempt */
function idOf({ time, groups }) {
  return `${time} ${groups}`;
}

/**
 * Each attempt once, by time. Each list keeps its own order, even where a clock was wrong.
 * @param {Attempt[]} own
 * @param {Attempt[]} theirs
 */
export function mergedHistory(own, theirs) {
  const places = new Map(own.map((attempt, place) => [idOf(attempt), place]));
  const history = [];
  let next = 0;
  for (const attempt of theirs) {
    const place = places.get(idOf(attempt));
    const comesFirst = () => (place === undefined ? own[next].time <= attempt.time : next <= place);
    while (next < own.length && comesFirst()) history.push(own[next++]);
    if (place !== undefined) continue;
    history.push(attempt);
    places.set(idOf(attempt), -1);
  }
  return history.concat(own.slice(next));
}

/**
 * The matches that have a deal here which the other device lacks.
 * @param {Attempt[]} own
 * @param {Attempt[]} theirs
 */
function playedOnHere(own, theirs) {
  const dealOf = (/** @type {Attempt} */ attempt) => `${attempt.table?.match} ${idOf(attempt)}`;
  const shared = new Set(theirs.map(dealOf));
  return new Set(own.filter((each) => !shared.has(dealOf(each))).map((each) => each.table?.match));
}

/**
 * @param {number | undefined} match
 * @param {Attempt[]} history
 */
function dealsIn(match, history) {
  return history.filter(({ table }) => table && table.match === match).length;
}

/**
 * How far a match has come, as numbers that compare in turn.
 * @param {Match} match
 */
function progressOf({ number, stage, turned, hints, draft }) {
  return [number, STAGES.indexOf(stage), turned, hints, draft.flat().length];
}

/** @type {(one: Match, other: Match) => boolean} */
function isAhead(one, other) {
  const behind = progressOf(other);
  const leads = progressOf(one).map((figure, place) => figure - behind[place]);
  return (leads.find(Boolean) ?? 0) > 0;
}

/**
 * What becomes of the other device's match.
 * @param {Match | null} own If it can still go on.
 * @param {Match | null} theirs
 * @param {Set<number | undefined>} parted
 * @returns {Fate}
 */
function fateOf(own, theirs, parted) {
  if (!theirs) return "none";
  if (parted.has(theirs.seed)) return "playedOn";
  if (own?.seed === theirs.seed) return isAhead(theirs, own) ? "taken" : "alreadyHere";
  const isInPlay = own && own.stage !== "over" && progressOf(own).some(Boolean);
  return isInPlay ? "anotherInPlay" : "taken";
}

/**
 * A match that is in play here stays, unless the other device has taken it further. One that went on
 * in both becomes two, or its totals would count both.
 * @param {Kept} own
 * @param {Kept} theirs
 * @returns {{ kept: Kept, fate: Fate }}
 */
export function merged(own, theirs) {
  const parted = playedOnHere(own.history, theirs.history);
  const incoming = theirs.history.map(({ table, ...attempt }) => ({
    ...attempt,
    table:
      table && parted.has(table.match) ? { ...table, match: table.match + BEYOND_SEEDS } : table,
  }));
  const history = mergedHistory(own.history, incoming);
  const isOvertaken = dealsIn(own.match?.seed, history) > dealsIn(own.match?.seed, own.history);
  const ownMatch = isOvertaken ? null : own.match;
  const fate = fateOf(ownMatch, theirs.match, parted);
  const isUntouched = JSON.stringify(own.settings) === JSON.stringify(nothingKept().settings);
  const { practice, shelved } = own.practice ? own : theirs;
  const settings = isUntouched ? theirs.settings : own.settings;
  const match = fate === "taken" ? theirs.match : ownMatch;
  return { kept: { ...own, settings, match, practice, shelved, history }, fate };
}
