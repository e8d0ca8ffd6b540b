// Adding what another device kept to what this one keeps.

import { nothingKept } from "./format.js";

/** @import { Attempt, Kept } from "./format.js" */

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
 * What is here stays, but for a match that the other device has taken further. One that went on in
 * both becomes two, or its totals would count both.
 * @param {Kept} own
 * @param {Kept} theirs
 * @returns {Kept}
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
  const theirMatch = parted.has(theirs.match?.seed) ? null : theirs.match;
  const isUntouched = JSON.stringify(own.settings) === JSON.stringify(nothingKept().settings);
  const { practice, shelved } = own.practice ? own : theirs;
  return {
    ...own,
    settings: isUntouched ? theirs.settings : own.settings,
    match: own.match && !isOvertaken ? own.match : theirMatch,
    practice,
    shelved,
    history,
  };
}
