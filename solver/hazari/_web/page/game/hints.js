// Hints. The first gives a clue to the best split, which follows the layout. The second lays it out.

import { typeOf } from "../../engine/results.js";
import { SIZES } from "../store/format.js";
import { GOAL } from "./tasks.js";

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
 * The trick whose group a first hint names. There is none if the best split's types are news.
 * @param {number[]} best Ranks, as are the others.
 * @param {number[]} obvious Empty if that split is the best.
 * @param {number[]} own
 */
function clueTo(best, obvious, own) {
  const typesOf = (/** @type {number[]} */ ranks) => ranks.map(typeOf).join();
  if (![obvious, own].map(typesOf).includes(typesOf(best))) return undefined;
  /** @type {(ranks: number[], rank: number) => number} */
  const count = (ranks, rank) => ranks.filter((each) => each === rank).length;
  // A group that a split lacks is most telling, and then one that it plays in another trick.
  /** @type {(ranks: number[], trick: number) => number} */
  const novelty = (ranks, trick) =>
    Number(count(ranks, best[trick]) < count(best, best[trick])) +
    Number(ranks[trick] !== best[trick]);
  const [clue] = [...best.keys()].sort(
    (a, b) => novelty(own, b) - novelty(own, a) || novelty(obvious, b) - novelty(obvious, a),
  );
  return clue;
}

/**
 * What a hint can tell of the cards as they lie now.
 * @param {Tutor} tutor
 * @param {Task} task
 */
export function hintFor(tutor, { hand, draft }) {
  const { arrangements, greedy } = tutor.solve(hand, { ...GOAL, top: 1 });
  const [best] = arrangements;
  const isObvious = ranksOf(best).join() === ranksOf(greedy).join();
  return {
    best,
    isObvious,
    isLaidOut: draft.flat().length === hand.length && tutor.review(draft, GOAL).loss === 0,
    clue: clueTo(ranksOf(best), isObvious ? [] : ranksOf(greedy), ranksSoFar(tutor, draft)),
  };
}
