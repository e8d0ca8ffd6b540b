// The end of a match: your points as luck and skill.

import { html } from "../dom.js";
import { t } from "../language.js";
import { actions, columns, mainButton, panel } from "../parts/controls.js";
import { change } from "../store/store.js";
import { HEADING } from "../view.js";

/** @import { PlayedDeal, standingAfter } from "../game/match.js" */

/**
 * @param {string} label
 * @param {string} figure
 * @param {number} [share] Of the largest part, from -1 to 1.
 */
function line(label, figure, share) {
  const lean = share !== undefined && { class: share < 0 && "down", "--share": Math.abs(share) };
  const picture = html("td", {}, lean && html("span.lean", lean));
  return html("tr", {}, html("th", { scope: "row" }, label), picture, html("td", {}, figure));
}

/** @param {ReturnType<typeof standingAfter>} standing */
function luckTable({ deals, totals, par, cardLuck, tableLuck, loss }) {
  const largest = Math.max(1, loss, Math.abs(cardLuck), Math.abs(tableLuck));
  const [cards, arranging] = [Math.round(cardLuck), -Math.round(loss)];
  // The table's luck takes up the rounding, so that what is shown adds up.
  const table = totals[0] - par - cards - arranging;
  return html(
    "table.luck",
    {},
    line(t.parOver(deals), t.number(par)),
    line(t.cardLuck, t.signed(cards), cardLuck / largest),
    line(t.arranging, t.signed(arranging), -loss / largest),
    line(t.tableLuck, t.signed(table), tableLuck / largest),
    line(t.yourPoints, t.number(totals[0])),
  );
}

/** @param {PlayedDeal[]} deals */
function gradeList(deals) {
  const each = deals.map(({ grade, hinted }, place) =>
    html(
      "li.verdict",
      { "data-grade": hinted ? "hinted" : grade },
      t.deal(place + 1),
      " ",
      html("strong", {}, hinted ? t.hint : t.grades[grade]),
    ),
  );
  return html("ul.grades", {}, each);
}

/**
 * @param {ReturnType<typeof standingAfter>} standing
 * @param {PlayedDeal[]} deals
 */
export function result(standing, deals) {
  return [
    actions(mainButton("again", t.newMatch, () => change({ match: null }, HEADING))),
    columns(
      panel(t.luckAndSkill, luckTable(standing), html("p.quiet", {}, t.luckAbout)),
      panel(t.arranging, gradeList(deals)),
    ),
  ];
}
