// A hand's answer: its board, and the panels beside it.

import { answerAddress, go, pickingAddress, stay } from "../address.js";
import { html } from "../dom.js";
import { cardsOf } from "../game/tasks.js";
import { t } from "../language.js";
import { notify } from "../notices.js";
import { actions, button, columns, heading } from "../parts/controls.js";
import { changeSettings } from "../store/store.js";
import { afterPaint, redraw, say } from "../view.js";
import { board, layOut } from "./board.js";
import { optionsPanel } from "./options.js";
import { plansPanel, strengthPanel, whyPanel } from "./reasons.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Solution } from "../../engine/types.js"
 * @import { Question } from "../address.js"
 */

let lastHand = "";

async function share() {
  try {
    if (navigator.share) return await navigator.share({ url: location.href });
    await navigator.clipboard.writeText(location.href);
    notify("copied");
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "AbortError") notify("copyIt");
  }
  redraw();
}

/**
 * With the settings of this answer, which may have come with a shared address.
 * @param {Question} question
 */
function changeCards({ hand, seat, objective, freeFourth }) {
  changeSettings({ seat, objective, freeFourth });
  go(pickingAddress(hand));
}

/**
 * @param {Question} question
 * @param {Solution} solution
 */
function panels(question, solution) {
  /** @param {Partial<import("./options.js").Options>} changes */
  const choose = (changes) => {
    stay(answerAddress({ ...question, ...changes }));
    changeSettings(changes);
    say(document.querySelector(".totals")?.textContent ?? "");
  };
  return [
    whyPanel(solution),
    strengthPanel(solution),
    plansPanel(solution, (plan) => layOut(question, cardsOf(plan))),
    optionsPanel(question, choose),
    html("p.quiet", {}, t.method),
  ];
}

/**
 * @param {Tutor} tutor
 * @param {Question} question
 */
export function answer(tutor, question) {
  const { hand, objective, seat } = question;
  const solution = tutor.solve(hand, { objective, seat, top: 4 });
  const buttons = actions(
    button("new", t.newHand, () => go(pickingAddress([]))),
    button("change", t.changeCards, () => changeCards(question)),
    button("share", t.share, share),
  );
  const table = board(tutor, question, solution.arrangements[0], buttons);
  // On a phone the panels start at the foot of the screen, so a new hand's board need not wait.
  const isNew = lastHand !== hand.join();
  lastHand = hand.join();
  const both = columns(table, !isNew && panels(question, solution));
  if (isNew) afterPaint(() => both.lastElementChild?.append(...panels(question, solution)));
  return [heading(question.idea ? t.ideaTitle : t.bestTitle), both];
}
