// The settings and the house rules that change an answer.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { choice, panel } from "../parts/controls.js";
import { fourthChoice } from "../parts/fourth.js";

/** @import { Options } from "../links.js" */

const HAS_HOUSE_RULES = built.rulesName !== Object.keys(built.ruleSets)[0];

/** @param {Options} options */
export function inWords({ seat, objective, freeFourth }) {
  const fourth = freeFourth ? t.freeFourth : t.weakestFourth;
  const parts = [t.forMost[objective], t.inSeat(seat), fourth, HAS_HOUSE_RULES && t.byHouseRules];
  return parts.filter(Boolean).join(" · ");
}

/** @param {string} rulesName */
export function houseRules(rulesName) {
  const { a23, spare_breaks_ties: spare, fixed_order: fixed } = built.ruleSets[rulesName];
  const rules = [t.houseRules[a23], spare && t.houseRules.spare, fixed && t.houseRules.fixed];
  return rules.filter(Boolean).join(" ");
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
    HAS_HOUSE_RULES && html("p.quiet", {}, `${t.byHouseRules}: ${houseRules(built.rulesName)}`),
    areBorrowed && html("p.quiet", {}, t.borrowed),
  );
}
