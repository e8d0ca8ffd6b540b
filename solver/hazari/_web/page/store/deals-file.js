// Your deals as a sheet that `hazari-solve batch` reads: a row a player.

import { built } from "../../engine/built.js";
import { download } from "./download.js";

/**
 * @import { PlayedDeal } from "../game/match.js"
 * @typedef {{ rulesName: string, freeFourth: boolean }} Kind A batch has one set of rules.
 */

/**
 * What sets the names of its files apart from those of any other kind.
 * @param {Kind} kind
 */
function suffixOf({ rulesName, freeFourth }) {
  return (
    (rulesName === built.rulesName ? "" : `-${rulesName}`) + (freeFourth ? "-free-fourth" : "")
  );
}

/**
 * The command that grades the file as the page did.
 * @param {Kind} kind
 */
export function batchCommand(kind) {
  const suffix = suffixOf(kind);
  return [
    `hazari-solve batch hazari-deals${suffix}.csv -o graded${suffix}.csv --objective points`,
    ...built.ruleSets[kind.rulesName].flags,
    ...(kind.freeFourth ? ["--free-fourth"] : []),
  ].join(" ");
}

/**
 * Matches from two devices can overlap in time.
 * @param {PlayedDeal[]} deals
 */
function matchByMatch(deals) {
  const matches = [...new Set(deals.map(({ table }) => table.match))];
  return matches.flatMap((match) => deals.filter(({ table }) => table.match === match));
}

/**
 * `batch` counts deals among the same four names as one match. So after a match that was left
 * unfinished, the bots get new names.
 * @param {PlayedDeal[]} deals
 */
function* rowsOf(deals) {
  let sitting = 1;
  for (const [place, { table, groups, time }] of deals.entries()) {
    const before = deals[place - 1]?.table;
    if (before && before.match !== table.match && !before.ends) sitting += 1;
    const bots = sitting > 1 ? `${table.level} ${sitting}` : table.level;
    for (const [player, cards] of [groups, ...table.others].entries()) {
      const name = player ? `Bot ${player} (${bots})` : "You";
      yield [place + 1, new Date(time).toISOString(), name, table.seats[player], cards].join();
    }
  }
}

/**
 * @param {PlayedDeal[]} deals
 * @param {Kind} kind
 */
export function saveDeals(deals, kind) {
  const lines = ["deal,time,player,seat,arrangement", ...rowsOf(matchByMatch(deals)), ""];
  download(`hazari-deals${suffixOf(kind)}.csv`, "text/csv", lines.join("\r\n"));
}
