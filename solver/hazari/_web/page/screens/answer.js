// A hand's answer: its board, and the panels beside it.

import { address, go, stay } from "../address.js";
import { fixed, html } from "../dom.js";
import { cardsOf } from "../game/tasks.js";
import { t } from "../language.js";
import { answerAddress, pickingAddress } from "../links.js";
import { notify } from "../notices.js";
import { actions, button, columns, heading } from "../parts/controls.js";
import { keepSettings } from "../store/store.js";
import { ANY_HAND, trouble, tutorFor, withTutor } from "../tutors.js";
import { afterPaint, later, redraw, say } from "../view.js";
import { board, layOut } from "./board.js";
import { inWords, optionsPanel } from "./options.js";
import { plansPanel, strengthPanel, whyPanel } from "./reasons.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Solution } from "../../engine/types.js"
 * @import { Options, Question } from "../links.js"
 */

let lastHand = "";
let rehearsedIn = ""; // a language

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

/** A link's settings last as long as its hand, and are not kept. */
function isBorrowed() {
  return !address().isOwn;
}

/**
 * @param {Question} question
 * @param {Partial<Options>} changes
 */
function choose(question, changes) {
  if (!isBorrowed()) keepSettings(changes);
  stay(answerAddress({ ...question, ...changes }));
  say(document.querySelector(".totals")?.textContent ?? "");
}

/**
 * @param {Question} question
 * @param {Solution} solution
 */
function panels(question, solution) {
  return [
    whyPanel(solution),
    strengthPanel(solution),
    plansPanel(solution, (plan) => layOut(question, cardsOf(plan))),
    optionsPanel(question, (changes) => choose(question, changes), isBorrowed()),
    html("p.quiet", {}, t.method),
  ];
}

/**
 * @param {Tutor} tutor
 * @param {Question} question
 * @param {typeof later} when Draws the panels, now or later.
 */
function answer(tutor, question, when = later) {
  const { hand, objective, seat } = question;
  const solution = tutor.solve(hand, { objective, seat, top: 4 });
  const changeCards = () => go(pickingAddress(hand, isBorrowed() ? question : null));
  const buttons = actions(
    button("new", t.newHand, () => go(pickingAddress([]))),
    button("change", t.changeCards, changeCards),
    button("share", t.share, share),
  );
  const table = board(tutor, question, solution.arrangements[0], buttons);
  const both = columns(
    table,
    when(hand.join(), () => panels(question, solution)),
  );
  if (solution.free_fourth !== question.freeFourth) both.setAttribute("aria-busy", "true");
  const solvedFor = inWords({ objective, seat, freeFourth: solution.free_fourth });
  return [heading(question.idea ? t.ideaTitle : t.bestTitle, solvedFor), both];
}

/**
 * While the other fourth's tables are on their way, the answer that was there stays, and is dimmed.
 * @param {Question} question
 */
export function answerWhenReady(question) {
  const { hand, freeFourth } = question;
  /** @param {Partial<Options>} changes */
  const goBack = (changes) => choose(question, changes);
  const before = !tutorFor(freeFourth) && lastHand === hand.join() && tutorFor(!freeFourth);
  if (tutorFor(freeFourth)) lastHand = hand.join();
  if (before) return [trouble(freeFourth, goBack), ...answer(before, question)];
  return withTutor(freeFourth, (tutor) => answer(tutor, question), goBack);
}

/**
 * Lays an answer out unseen, while the player is still looking for the first card. A browser's first
 * takes three times as long as its second, in compiling code and finding fonts.
 * @param {Tutor} tutor
 * @param {Options} options
 */
export function rehearse(tutor, options) {
  if (rehearsedIn === t.code) return;
  rehearsedIn = t.code;
  afterPaint(() => {
    const question = { ...options, hand: ANY_HAND };
    // In a form of their own, its choices leave the screen's alone.
    const stage = html(
      "form",
      {},
      answer(tutor, question, (_, drawNow) => drawNow()),
    );
    fixed("main").append(stage);
    stage.getBoundingClientRect();
    stage.remove();
  });
}
