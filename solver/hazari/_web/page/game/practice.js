// Which hands to practise.

import { freshSeed, GOAL, newTask } from "./tasks.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Attempt, Kept, Practice } from "../store/format.js"
 */

/** @param {{ grade: string | null }} graded */
export function isWrong({ grade }) {
  return grade === "mistake" || grade === "blunder";
}

/** @param {Attempt} attempt */
function handOf({ groups }) {
  return groups.split(/[ |]+/).sort();
}

/** @param {{ hand: string[], freeFourth: boolean }} task */
function keyOf({ hand, freeFourth }) {
  return `${hand} ${freeFourth}`;
}

/** @param {Attempt} attempt */
function keyOfAttempt(attempt) {
  return keyOf({ hand: handOf(attempt), freeFourth: attempt.freeFourth });
}

/** @type {(one: Attempt, other: Attempt) => boolean} */
export function isSameHand(one, other) {
  return keyOfAttempt(one) === keyOfAttempt(other);
}

/**
 * Those not yet put right without a hint. The one that has waited longest comes first.
 * @param {Attempt[]} history
 */
export function openMistakes(history) {
  /** @type {Map<string, Attempt>} */
  const open = new Map();
  for (const attempt of history) {
    const key = keyOfAttempt(attempt);
    const wasOpen = open.delete(key);
    if (isWrong(attempt) || (wasOpen && attempt.hinted)) open.set(key, attempt);
  }
  return [...open.values()];
}

/**
 * @param {Attempt} mistake
 * @returns {Practice}
 */
export function retrying(mistake) {
  return { ...newTask(handOf(mistake), mistake.freeFourth), again: true, graded: false };
}

/**
 * Makes a hand the one in practice. One that is left half done keeps its draft and its hints.
 * @param {Practice} next
 * @param {Kept} kept
 * @returns {Pick<Kept, "practice" | "shelved">}
 */
export function turningTo(next, { practice, shelved }) {
  const isBegun = practice && !practice.graded && (practice.hints || practice.draft.flat().length);
  const begun = isBegun ? [...shelved, practice] : shelved;
  const resumed = begun.find((each) => keyOf(each) === keyOf(next));
  return { practice: resumed ?? next, shelved: begun.filter((each) => each !== resumed) };
}

/**
 * A hand in which taking the strongest group first is a mistake.
 * @param {Tutor} tutor
 * @param {boolean} freeFourth
 * @returns {Practice}
 */
export function trickyHand(tutor, freeFourth) {
  for (;;) {
    const [hand] = tutor.deal(freshSeed());
    if (isWrong(tutor.review(tutor.arrange(hand, { player: "greedy" }), GOAL))) {
      return { ...newTask(hand, freeFourth), again: false, graded: false };
    }
  }
}
