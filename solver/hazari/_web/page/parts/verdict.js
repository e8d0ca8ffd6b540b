// What an arrangement earns: its grade, and a sight of the best beside it.

import { html } from "../dom.js";
import { cardsOf, GOAL } from "../game/tasks.js";
import { t } from "../language.js";
import { isSlight } from "../text/figures.js";
import { groupOf } from "./cards.js";
import { table } from "./controls.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Arrangement, Grade, Objective, PlayedGroup } from "../../engine/types.js"
 */

/**
 * @param {string} kind
 * @param {string} word
 * @param {string} text
 */
function verdict(kind, word, text) {
  return html("p.verdict", { "data-grade": kind }, html("strong", {}, word), " ", text);
}

/**
 * @param {{ grade: Grade | null, loss: number | null }} graded
 * @param {Objective} unit
 */
export function gradeLine({ grade, loss }, unit) {
  const earned = grade ?? "best";
  if (!loss) return verdict(earned, t.grades[earned], t.losesNothing);
  return verdict(
    earned,
    t.grades[earned],
    isSlight(loss, unit) ? t.losesLittle : t.loses(loss, unit),
  );
}

/** @param {PlayedGroup[]} groups In the order of play. */
export function illegalLine(groups) {
  return verdict("illegal", t.notAllowed, t.illegal(groups[2], groups[3]));
}

/**
 * @param {string} title
 * @param {Arrangement} arrangement
 * @param {string[][]} cards
 * @param {string[]} moving
 */
function side(title, arrangement, cards, moving) {
  const rows = arrangement.groups.map((group, trick) =>
    html(
      "li",
      {},
      groupOf(cards[trick], moving),
      html("p", {}, `${t.types[group.type]} · ${t.chance(group)}`),
    ),
  );
  const total = html("p.total", {}, t.expects(arrangement));
  return html("div", {}, html("h2", {}, title), html("ol", {}, rows), total);
}

/**
 * @param {Tutor} tutor
 * @param {Arrangement} yours
 */
function isByTheCard(tutor, yours) {
  const { groups } = tutor.declare(tutor.arrange(cardsOf(yours).flat(), { player: "card" }));
  return groups.every((group, trick) => group.rank === yours.groups[trick].rank);
}

/**
 * @param {Tutor} tutor
 * @param {import("../store/format.js").Attempt} attempt
 * @param {import("../dom.js").Content[]} after
 */
export function graded(tutor, attempt, ...after) {
  const { yours, best, loss, reason } = tutor.review(attempt.groups, GOAL);
  if (!yours) throw new Error(String(reason));
  const model = loss ? best : yours;
  const { nearest, moving } = tutor.compare(yours, model);
  const notes = [
    moving.length > 0 && t.markedMove,
    isByTheCard(tutor, yours) && (loss ? t.cardFails : t.cardAgrees),
    attempt.hinted && t.withHint,
  ].filter(Boolean);
  return table(
    "graded",
    gradeLine(attempt, GOAL.objective),
    html(
      "div.beside",
      {},
      side(t.yours, yours, cardsOf(yours), moving),
      side(t.theBest, model, nearest, moving),
    ),
    notes.length > 0 && html("p.help", {}, notes.join(" ")),
    ...after,
  );
}
