// The table of an answer: the best split or another, whose cards can be swapped.

import { go, stay } from "../address.js";
import { html } from "../dom.js";
import { cardsOf } from "../game/tasks.js";
import { t } from "../language.js";
import { answerAddress } from "../links.js";
import { cardButton } from "../parts/cards.js";
import { actions, bar, mainButton, table } from "../parts/controls.js";
import { gradeLine, illegalLine } from "../parts/verdict.js";
import { HEADING, redraw, reveal, say } from "../view.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Arrangement, Group, PlayedGroup } from "../../engine/types.js"
 * @import { Question } from "../links.js"
 */

/** The first card of a swap. It is put down when the address changes. */
let lifted = { card: "", at: "" };

function liftedCard() {
  return lifted.at === location.hash ? lifted.card : "";
}

/**
 * However many ideas follow the first, Back returns to the best.
 * @param {Question} question
 * @param {string[][] | null} idea
 * @param {string} focus
 */
export function layOut(question, idea, focus = HEADING) {
  lifted = { card: "", at: "" };
  (question.idea ? stay : go)(answerAddress({ ...question, idea }), focus);
  say(document.querySelector(".verdict")?.textContent ?? "");
  if (idea) reveal(".verdict");
}

/**
 * @param {Question} question
 * @param {string[][]} groups
 * @param {string} name
 */
function tap(question, groups, name) {
  const first = liftedCard();
  if (first && !groups.some((cards) => cards.includes(first) && cards.includes(name))) {
    const swap = { [first]: name, [name]: first };
    const idea = groups.map((cards) => cards.map((card) => swap[card] ?? card));
    return layOut(question, idea, `board-${name}`);
  }
  lifted = { card: first === name ? "" : name, at: location.hash };
  redraw();
  say(lifted.card && t.swapWith(name));
}

/**
 * @param {Question} question
 * @param {(Group | PlayedGroup)[]} groups Without chances if they are illegal.
 * @param {string[]} moving
 */
function rows(question, groups, moving) {
  const each = groups.map((group, trick) => {
    const cards = group.cards.map((name, place) =>
      cardButton(name, "board", () => tap(question, cardsOf({ groups }), name), {
        spare: place === 3,
        moves: moving.includes(name),
        pressed: name === liftedCard(),
      }),
    );
    const about = html(
      "div.about",
      {},
      html("span.label", {}, t.trick(trick + 1)),
      html("strong", {}, t.types[group.type]),
      "win" in group && [html("span.chance", {}, `${t.wins} ${t.chance(group)}`), bar(group.win)],
    );
    return html("li.row", {}, about, html("div.cards", {}, cards));
  });
  return html("ol.rows.board", {}, each);
}

/** @param {Arrangement | null} arrangement */
function totals(arrangement) {
  /** @type {(value: number | undefined, decimals: number, label: string) => HTMLElement} */
  const total = (value, decimals, label) => {
    const figure = value === undefined ? "–" : t.number(value, decimals);
    return html("p", {}, html("strong", {}, figure), " ", label);
  };
  return html(
    "div.totals",
    {},
    total(arrangement?.expected_tricks, 2, t.expectedTricks),
    total(arrangement?.expected_points, 0, t.expectedPoints),
  );
}

/** @param {string[]} moving */
function help(moving) {
  if (liftedCard()) return html("p.help", {}, t.swapWith(liftedCard()));
  return html("p.help", {}, moving.length ? t.markedMove : t.swapHelp);
}

/**
 * @param {Tutor} tutor
 * @param {Question} question
 * @param {Arrangement} best
 * @param {HTMLElement} buttons They lie on the felt under the best split, and after it under another.
 */
export function board(tutor, question, best, buttons) {
  const { idea, objective, seat } = question;
  if (!idea)
    return [table("answer", totals(best), rows(question, best.groups, []), help([]), buttons)];
  const review = tutor.review(idea, { objective, seat });
  const { groups } = review.yours ?? tutor.declare(idea);
  const moving = review.loss === 0 ? [] : tutor.compare(groups, best).moving;
  const felt = table(
    "answer",
    totals(review.yours),
    rows(question, groups, moving),
    review.legal ? gradeLine(review, objective) : illegalLine(groups),
    help(moving),
    actions(mainButton("best", t.backToBest, () => layOut(question, null))),
  );
  return [felt, buttons];
}
