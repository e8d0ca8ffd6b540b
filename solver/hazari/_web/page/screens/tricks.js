// A deal's tricks, turned over one by one.

import { html } from "../dom.js";
import { refereed, standingAfter } from "../game/match.js";
import { t } from "../language.js";
import { faceDown, groupOf, spoken } from "../parts/cards.js";
import { actions, mainButton, table } from "../parts/controls.js";
import { matchHeading } from "../parts/scores.js";
import { change } from "../store/store.js";
import { ignoreSecondTap } from "../taps.js";
import { HEADING, reveal, say } from "../view.js";

/** @typedef {ReturnType<typeof refereed>} Played */

let justTurned = false; // Cards turn over once, and not at each drawing.

/**
 * Who took a trick and, if another's group was equal, why.
 * @param {Played} played
 * @param {number} trick
 */
function outcome({ tricks, players }, trick) {
  const { winner, tied, points } = tricks[trick];
  const ranks = players.map((player) => player.groups[trick].rank);
  const equals = ranks.filter((rank) => rank === ranks[winner]).length - 1;
  const reasons = [equals > tied.length && t.spareDecides, tied.length > 0 && t.tie(winner, tied)];
  return [t.takes(winner, points), ...reasons].filter(Boolean).join(" ");
}

/**
 * The four groups, in the order in which they were played.
 * @param {Played} played
 * @param {number} trick
 * @param {boolean} faceUp
 */
function groupsPlayed({ tricks, players }, trick, faceUp) {
  const { leader, winner, points } = tricks[trick];
  const rows = [0, 1, 2, 3].map((turn) => {
    const player = (leader + turn) % 4;
    const { cards, type } = players[player].groups[trick];
    const [isSeen, hasWon] = [faceUp || player === 0, faceUp && player === winner];
    const about = html(
      "div.about",
      {},
      html("span.label", {}, t.players[player], turn === 0 && ` · ${t.leads}`),
      isSeen && html("strong", {}, t.types[type]),
      hasWon && html("span.pot", {}, t.signed(points)),
    );
    const shown = isSeen ? groupOf(cards) : faceDown(cards.length);
    return html("li.row", { class: hasWon && "marked", "--turn": turn }, about, shown);
  });
  return html("ol.rows", { class: justTurned && "turning", "data-key": `trick-${trick}` }, rows);
}

/** @type {import("./play.js").Stage} */
export function tricksStage(tutor, match, deals) {
  const deal = deals[deals.length - 1];
  const played = refereed(tutor, [deal.groups, ...deal.table.others], deal.table.seats);
  const { turned } = match;
  const { totals } = standingAfter(tutor, match, deals.slice(0, -1));
  for (const { winner, points } of played.tricks.slice(0, turned)) totals[winner] += points;
  const turnOver = () => {
    ignoreSecondTap();
    justTurned = true;
    change({ match: { ...match, turned: turned + 1 } });
    justTurned = false;
    const best = played.players[played.tricks[turned].winner].groups[turned];
    say(`${t.trick(turned + 1)}. ${outcome(played, turned)} ${spoken(best)}`);
    reveal(".rows", ".outcome");
  };
  const grade = () => change({ match: { ...match, stage: "graded" } }, HEADING);
  const trick = Math.max(turned - 1, 0);
  const felt = table(
    "tricks",
    null,
    groupsPlayed(played, trick, turned > 0),
    html("p.outcome", {}, turned > 0 && outcome(played, trick)),
    actions(
      turned < 4
        ? mainButton("next", t.turnOver(turned + 1), turnOver)
        : mainButton("next", t.seeGrade, grade),
    ),
  );
  return [matchHeading(match, totals, t.trick(trick + 1), t.deal(match.number + 1)), felt];
}
