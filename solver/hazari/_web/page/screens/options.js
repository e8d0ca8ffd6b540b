// The settings that change an answer.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { choice, fourthChoice, panel } from "../parts/controls.js";

/** @import { Options } from "../links.js" */

/** @param {Options} options */
export function inWords({ seat, objective, freeFourth }) {
  return [t.forMost[objective], t.inSeat(seat), freeFourth ? t.freeFourth : t.weakestFourth];
}

/**
 * @param {Options} options
 * @param {(changes: Partial<Options>) => void} choose
 * @param {boolean} areBorrowed They are not the player's own settings.
 */
export function optionsPanel({ seat, objective, freeFourth }, choose, areBorrowed) {
  /** @type {[number | null, string][]} */
  const seats = [null, 1, 2, 3, 4].map((each) => [each, each ? t.number(each) : t.anySeat]);
  /** @type {[Options["objective"], string][]} */
  const objectives = built.objectives.map((each) => [each, t.units[each]]);
  return panel(
    t.options,
    choice("objective", t.objective, objectives, objective, (value) =>
      choose({ objective: value }),
    ),
    choice("seat", t.seat, seats, seat, (value) => choose({ seat: value })),
    fourthChoice(freeFourth, choose),
    areBorrowed && html("p.quiet", {}, t.borrowed),
  );
}
