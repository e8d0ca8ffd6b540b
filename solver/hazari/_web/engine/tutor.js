// The engine with the few more calls that the page needs. It is no part of the package.

import { built, urls } from "./built.js";
import { solverOn } from "./calls.js";
import { checkSameCards } from "./guard.js";
import { readArrangement } from "./input.js";
import { startMachine } from "./machine.js";
import { groupsAt, inGroups, namesOf } from "./results.js";

/**
 * @import { Machine } from "./machine.js"
 * @import { Groups } from "./types.js"
 * @typedef {Awaited<ReturnType<typeof loadTutor>>} Tutor
 */

/** @param {boolean} freeFourth */
export async function loadTutor(freeFourth) {
  // The tables' script is read and not imported, since an import that has failed is never retried.
  const [code, tables] = await Promise.all([
    fetched(urls[0]).then((response) => response.arrayBuffer()),
    fetched(urls[freeFourth ? 2 : 1]).then(async (script) => (await script.text()).split('"')[1]),
  ]);
  // Half a download, or a network's login page, must not pass for a module that cannot be run.
  if (code.byteLength !== built.moduleSize) throw new Error(`${urls[0]} is not the module`);
  const machine = await startMachine(freeFourth, code, tables);
  return {
    ...solverOn(machine),
    declare: declare.bind(null, machine),
    compare: compare.bind(null, machine),
    standing: standing.bind(null, machine),
  };
}

/** @param {URL} url */
async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return response;
}

/**
 * Four groups in the order of play.
 * @param {Machine} machine
 * @param {Groups} groups
 */
function declare(machine, groups) {
  const ids = readArrangement(groups);
  machine.desk.cards.set(ids);
  machine.call("declare", { count: 1 });
  checkSameCards(machine.desk.laid_out, ids);
  return { groups: groupsAt(machine, 0), legal: !machine.desk.illegal[0] };
}

/**
 * The other arrangement in the suits nearest to yours, and the cards that then change group.
 * @param {Machine} machine
 * @param {Groups} yours
 * @param {Groups} other
 */
function compare(machine, yours, other) {
  const { cards, moving } = machine.desk;
  cards.set([...readArrangement(yours), ...readArrangement(other)]);
  machine.call("compare");
  const nearest = cards.subarray(13, 26);
  checkSameCards(nearest, readArrangement(other));
  return {
    nearest: inGroups(namesOf(nearest)),
    moving: namesOf(nearest.filter((id) => moving[id])),
  };
}

/**
 * Where a match stands. Totals go by player, in the order of play from you; the luck is yours.
 * @param {Machine} machine
 * @param {{ deals: number, firstSeat: number, totals: number[], expected: number, loss: number }} sums
 */
function standing(machine, { deals, firstSeat, totals, expected, loss }) {
  const { desk } = machine;
  desk.totals.set(totals);
  desk.sums.set([expected, loss]);
  machine.call("match", { number: deals, seat: firstSeat });
  return {
    champion: desk.champion[0] < 0 ? null : desk.champion[0],
    /** In the next deal. */
    seats: [...desk.seats],
    par: desk.par[0],
    cardLuck: desk.luck[0],
  };
}
