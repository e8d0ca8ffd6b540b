// Practise: tricky hands, your own mistakes, how your loss has gone, and the rule card.

import { address, go, stay } from "../address.js";
import { html } from "../dom.js";
import { dealsOf } from "../game/match.js";
import {
  isSameHand,
  isWrong,
  openMistakes,
  retrying,
  trickyHand,
  turningTo,
} from "../game/practice.js";
import { attemptAt } from "../game/tasks.js";
import { t } from "../language.js";
import { arranger } from "../parts/arranger.js";
import { actions, button, columns, heading, mainButton, panel } from "../parts/controls.js";
import { fourthChoice } from "../parts/fourth.js";
import { lossPlot } from "../parts/plot.js";
import { ruleCard } from "../parts/rule-card.js";
import { graded } from "../parts/verdict.js";
import { mergedHistory } from "../store/merge.js";
import { change, changeSettings, keep, kept, keptByRules } from "../store/store.js";
import { trouble, tutorFor, withTutor } from "../tutors.js";
import { afterPaint, HEADING, later } from "../view.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Practice } from "../store/format.js"
 */

const AT_A_HAND = "#practise?hand";

export function practiseScreen() {
  const { practice } = kept;
  if (address().query !== "hand") return menu();
  if (!practice) {
    afterPaint(() => location.hash === AT_A_HAND && stay("#practise")); // It was erased.
    return menu();
  }
  const stage = practice.graded ? gradedStage : arranging;
  return withTutor(practice.freeFourth, (tutor) => stage(tutor, practice));
}

/** @param {Practice} practice */
function begin(practice) {
  keep(turningTo(practice, kept));
  go(AT_A_HAND);
}

/** By any house rules. A deal whose tricks are still face down must not give its grade away. */
function shownHistory() {
  const { match, history } = kept;
  const hidden = match?.stage === "tricks" && dealsOf(match, history).pop();
  const histories = Object.values(keptByRules()).map((each) => each.history);
  return histories.reduce(mergedHistory).filter((attempt) => attempt !== hidden);
}

function menu() {
  const { freeFourth } = kept.settings;
  const history = shownHistory();
  const [tutor, mistakes] = [tutorFor(freeFourth), openMistakes(history)];
  const deal = () => tutor && begin(trickyHand(tutor, freeFourth));
  const isUnfinished = kept.practice?.graded === false;
  const earlier = kept.shelved.filter((each) => !each.again); // Mistakes wait in their own panel.
  const tricky = panel(
    t.tricky,
    html("p", {}, t.trickyAbout),
    fourthChoice(freeFourth, changeSettings),
    actions(mainButton("tricky", t.dealTricky, deal, { disabled: !tutor })),
  );
  const own = panel(
    t.mistakes,
    html("p", {}, mistakes.length ? t.mistakesLeft(mistakes.length) : t.noMistakes),
    mistakes.length > 0 &&
      actions(mainButton("retry", t.retry, () => begin(retrying(mistakes[0])))),
  );
  return [
    trouble(freeFourth, changeSettings),
    heading(t.practiseTitle),
    (isUnfinished || earlier.length > 0) &&
      actions(
        isUnfinished && button("carry-on", t.carryOn, () => go(AT_A_HAND)),
        earlier.length > 0 &&
          button("earlier", t.earlierHands(earlier.length), () => begin(earlier[0])),
      ),
    columns(
      [tricky, own],
      later("plot", () => [panel(t.progress, lossPlot(history)), ruleCard(freeFourth)]),
    ),
  ];
}

/**
 * @param {Tutor} tutor
 * @param {Practice} practice
 */
function arranging(tutor, practice) {
  /** @type {(changes: Partial<Practice>, focus?: string) => void} */
  const keepTask = (changes, focus) => change({ practice: { ...practice, ...changes } }, focus);
  const check = () => {
    const history = [...kept.history, attemptAt(tutor, practice)];
    change({ practice: { ...practice, graded: true }, history }, HEADING);
  };
  return [
    titleOf(practice),
    ...arranger({ tutor, task: practice, keep: keepTask }, t.check, check),
  ];
}

/** @param {Practice} practice */
function titleOf({ again, freeFourth }) {
  return heading(again ? t.againTitle : t.trickyTitle, freeFourth && t.freeFourth);
}

/**
 * @param {Tutor} tutor
 * @param {Practice} practice
 */
function gradedStage(tutor, practice) {
  const { again, freeFourth } = practice;
  const attempt = attemptAt(tutor, practice);
  // The answer to this one is still before the player's eyes.
  const [waiting] = openMistakes(shownHistory()).filter((each) => !isSameHand(each, attempt));
  const comesBack = isWrong(attempt) || (again && attempt.hinted);
  const next = () => {
    const hand = again ? retrying(waiting) : trickyHand(tutor, freeFourth);
    change(turningTo(hand, kept), HEADING);
  };
  return [
    titleOf(practice),
    graded(
      tutor,
      attempt,
      (comesBack || again) && html("p.outcome", {}, comesBack ? t.comesBack : t.putRight),
      actions(
        (!again || waiting) && mainButton("next", t.nextHand, next),
        button("done", t.done, () => stay("#practise", HEADING)),
      ),
    ),
  ];
}
