// What stands over every stage of a match: its heading, the bots' level and the totals.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { bar, heading } from "./controls.js";

/** @param {number[]} totals */
function scoreboard(totals) {
  const players = totals.map((total, player) =>
    html(
      "li",
      { class: player === 0 && "you" },
      html("span", {}, t.players[player]),
      html("strong", {}, t.number(total)),
      bar(total / built.settings.target),
    ),
  );
  return html("ul.scores", { "aria-label": t.scores }, players);
}

/**
 * @param {import("../store/format.js").Match} match
 * @param {number[]} totals
 * @param {string} title
 * @param {(string | false)[]} facts
 */
export function matchHeading({ level }, totals, title, ...facts) {
  const aside = [...facts, t.botsAt(t.levels[level])].filter(Boolean).join(" · ");
  return html("div.match", {}, heading(title, aside), scoreboard(totals));
}
