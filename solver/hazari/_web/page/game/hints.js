// Hints. The first gives a clue to the best split, and the second lays it out.

import { typeOf } from "../../engine/results.js";
import { SIZES } from "../store/format.js";
import { cardsOf, GOAL } from "./tasks.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Task } from "../store/format.js"
 */

/** @param {{ groups: { rank: number }[] }} split */
function ranksOf({ groups }) {
  return groups.map((group) => group.rank);
}

/**
 * Of its full groups, and in the order of play once all are full.
 * @param {Tutor} tutor
 * @param {string[][]} draft
 */
function ranksSoFar(tutor, draft) {
  const full = draft.filter((cards, group) => cards.length === SIZES[group]);
  return full.length === 4 ? ranksOf(tutor.declare(draft)) : full.map((cards) => tutor.rank(cards));
}

/**
 * @param {Tutor} tutor
 * @param {Task} task
 */
export function bestFor(tutor, { hand, draft }) {
  const { arrangements, greedy } = tutor.solve(hand, { ...GOAL, top: 1 });
  const [best] = arrangements;
  return {
    best,
    obvious: greedy,
    isObvious: ranksOf(best).join() === ranksOf(greedy).join(),
    isLaidOut: draft.flat().length === hand.length && tutor.review(draft, GOAL).loss === 0,
  };
}

/**
 * The trick whose group a first hint names. There is none if the best split's types are news.
 * @param {number[]} best Ranks, as are the others.
 * @param {number[][]} wrong The splits that the player may have in mind.
 */
function clueTo(best, wrong) {
  const typesOf = (/** @type {number[]} */ ranks) => ranks.map(typeOf).join();
  if (!wrong.map(typesOf).includes(typesOf(best))) return undefined;
  // A group that no wrong split has is most telling, and then one that they play in another trick.
  const familiarity = best.map(
    (rank, trick) =>
      wrong.filter((ranks) => ranks.includes(rank)).length +
      wrong.filter((ranks) => ranks[trick] === rank).length,
  );
  return familiarity.indexOf(Math.min(...familiarity));
}

/**
 * What the next hint changes.
 * @param {Tutor} tutor
 * @param {Task} task
 * @returns {Partial<Task>}
 */
export function hinted(tutor, task) {
  const { best, obvious, isObvious, isLaidOut } = bestFor(tutor, task);
  if (task.hints) return { hints: 2, draft: cardsOf(best) };
  const wrong = [isObvious ? [] : ranksOf(obvious), isLaidOut ? [] : ranksSoFar(tutor, task.draft)];
  return { hints: 1, clue: clueTo(ranksOf(best), wrong) };
}
