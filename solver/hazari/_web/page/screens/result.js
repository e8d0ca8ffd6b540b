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

/**
 * @param {ReturnType<typeof standingAfter>} standing
 * @param {number | null} fromBots
 */
function luckTable({ deals, totals, par, cardLuck, loss }, fromBots) {
  const [cards, arranging, bots] = [Math.round(cardLuck), -Math.round(loss), fromBots ?? 0];
  // The table's luck takes up the rounding, so that what is shown adds up.
  const table = totals[0] - par - cards - arranging - bots;
  const largest = Math.max(1, ...[cards, arranging, bots, table].map(Math.abs));
  /** @type {(label: string, points: number) => HTMLElement} */
  const part = (label, points) => line(label, t.signed(points), points / largest);
  return html(
    "table.luck",
    {},
    line(t.parOver(deals), t.number(par)),
    part(t.cardLuck, cards),
    part(t.arranging, arranging),
    fromBots !== null && part(t.othersMistakes, bots),
    part(t.tableLuck, table),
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
 * @param {number | null} fromBots What their mistakes gave you. Masters make none.
 */
export function result(standing, deals, fromBots) {
  const sentences = [
    t.luckAbout,
    fromBots !== null && t.botsAbout,
    Number(fromBots) < 0 && t.botsWereLucky,
  ];
  const about = sentences.filter(Boolean).join(" ");
  return [
    actions(mainButton("again", t.newMatch, () => change({ match: null }, HEADING))),
    columns(
      panel(t.luckAndSkill, luckTable(standing, fromBots), html("p.quiet", {}, about)),
      panel(t.arranging, gradeList(deals)),
    ),
  ];
}
