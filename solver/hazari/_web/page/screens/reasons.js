// What stands beside an answer: why it is the best, how good the hand is, and the other plans.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { groupOf, spoken } from "../parts/cards.js";
import { bar, button, panel } from "../parts/controls.js";
import { isSlight } from "../text/figures.js";

/** @import { Arrangement, Group, Solution } from "../../engine/types.js" */

/**
 * @param {Arrangement} obvious
 * @param {Arrangement} best
 */
function chancesTable(obvious, best) {
  /** @type {(shown: Group, other: Group) => HTMLElement} */
  const cell = (shown, other) =>
    html(shown.rank > other.rank ? "td.higher" : "td", {}, t.chance(shown));
  const rows = best.groups.map((group, trick) => {
    const cells = [cell(obvious.groups[trick], group), cell(group, obvious.groups[trick])];
    return html("tr", {}, html("th", { scope: "row" }, t.trick(trick + 1)), cells);
  });
  const splits = [t.obvious, t.grades.best].map((name) => html("th", { scope: "col" }, name));
  return html(
    "table.chances",
    {},
    html("caption", {}, t.chanceToWin),
    html("tr", {}, html("td"), splits),
    rows,
  );
}

/** @param {Solution} solution */
export function whyPanel({ arrangements: [best], greedy, gain, objective }) {
  const parting = greedy.groups.findIndex((group, trick) => group.rank !== best.groups[trick].rank);
  if (parting < 0) return panel(t.why, html("p", {}, t.obviousIsBest));
  const opening = t.obviousPuts(greedy.groups[parting].cards.slice(0, 3), parting + 1);
  if (isSlight(gain, objective)) {
    return panel(t.why, html("p", {}, `${opening} ${gain ? t.allButAsGood : t.justAsGood}`));
  }
  const isRicher = best.expected_tricks <= greedy.expected_tricks;
  const sentences = [opening, t.bestGains(gain, objective), isRicher ? t.richerTricks : ""];
  return panel(t.why, html("p", {}, sentences.join(" ")), chancesTable(greedy, best));
}

/** @param {Solution} solution */
export function strengthPanel({ percentile }) {
  const text = percentile < 1 ? t.amongWorst : t.betterThan(Math.min(Math.round(percentile), 99));
  return panel(t.howGood, bar(percentile / 100), html("p", {}, text), html("p.quiet", {}, t.par));
}

/**
 * @param {Solution} solution
 * @param {(plan: Arrangement) => void} tryPlan
 */
export function plansPanel({ arrangements: [, ...others], lead, objective }, tryPlan) {
  const plans = others.map((plan, place) => {
    const cards = html(
      "span.plan-cards",
      {},
      plan.groups.map((group) => groupOf(group.cards)),
    );
    cards.setAttribute("aria-hidden", "true");
    const inWords = html("span.unseen", {}, plan.groups.map(spoken).join(" "));
    const label = [cards, inWords, html("span", {}, t.expects(plan))];
    return button(`plan-${place}`, label, () => tryPlan(plan), { class: "plan" });
  });
  if (lead === null) return panel(t.otherPlans, html("p", {}, t.noOtherPlan));
  const isClose = lead < built.oddsError[objective];
  return panel(t.otherPlans, isClose && html("p", {}, t.closeCall), plans);
}
