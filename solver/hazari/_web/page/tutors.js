// The engine for each kind of fourth, loaded when it is first needed.

import { loadTutor } from "../engine/tutor.js";
import { html } from "./dom.js";
import { t } from "./language.js";
import { alertBox } from "./notices.js";
import { button } from "./parts/controls.js";
import { afterPaint, HEADING, redraw } from "./view.js";

/**
 * @import { Tutor } from "../engine/tutor.js"
 * @import { Part } from "./dom.js"
 * @typedef {(changes: { freeFourth: boolean }) => void} ChooseFourth
 */

export const ANY_HAND = "AS KS KD JS TC 9S 9H 7S 5S 5H 5C 4S 2D".split(" ");
const WARM_UPS = 8;

/** @type {Map<boolean, Tutor | "loading" | "cannotRun" | "noMemory" | "cannotLoad">} */
const tutors = new Map();

/**
 * Chrome and Safari throw a RangeError when memory runs out, and Firefox only says so in words.
 * @param {unknown} error
 */
function causeOf(error) {
  if (error instanceof RangeError || /out of memory/i.test(String(error))) return "noMemory";
  const { CompileError, LinkError } = WebAssembly;
  return error instanceof CompileError || error instanceof LinkError ? "cannotRun" : "cannotLoad";
}

/** @param {boolean} freeFourth */
async function load(freeFourth) {
  if (typeof WebAssembly === "undefined" || typeof DecompressionStream === "undefined") {
    return "cannotRun";
  }
  try {
    return await loadTutor(freeFourth);
  } catch (error) {
    return causeOf(error);
  }
}

/**
 * A browser compiles the searches as they are first run, and optimises them after a few runs. That
 * should not be while a tap waits, so it is done now, a little in each frame.
 * @param {Tutor} tutor
 */
function warmUp(tutor, turn = 0) {
  afterPaint(() => {
    const objective = turn % 2 ? "tricks" : "points";
    tutor.solve(ANY_HAND, { objective });
    tutor.play(tutor.deal(turn), { objective: "points" });
    if (turn < WARM_UPS) warmUp(tutor, turn + 1);
  });
}

/**
 * Null until it has loaded, when the page is drawn again.
 * @param {boolean} freeFourth
 */
export function tutorFor(freeFourth) {
  const tutor = tutors.get(freeFourth);
  if (tutor === undefined) {
    tutors.set(freeFourth, "loading");
    load(freeFourth).then((loaded) => {
      tutors.set(freeFourth, loaded);
      redraw();
      if (typeof loaded === "object") warmUp(loaded);
    });
  }
  return typeof tutor === "object" ? tutor : null;
}

/** @param {boolean} freeFourth The fourth that has been chosen in place of the other. */
export function isFetchingOtherTables(freeFourth) {
  return tutors.get(freeFourth) === "loading" && typeof tutors.get(!freeFourth) === "object";
}

/**
 * Why an engine will not come, if it will not.
 * @param {boolean} freeFourth
 * @param {ChooseFourth} [choose] Offers the other fourth as a way out.
 */
export function trouble(freeFourth, choose) {
  const state = tutors.get(freeFourth);
  if (typeof state !== "string" || state === "loading") return null;
  if (state === "cannotRun") return alertBox(state, t.cannotRun);
  const retry = () => {
    tutors.delete(freeFourth);
    redraw();
  };
  const other = typeof tutors.get(!freeFourth);
  const isOnlyTables = state === "cannotLoad" && other === "object";
  const useOther = () => choose?.({ freeFourth: !freeFourth });
  return alertBox(
    state,
    isOnlyTables ? t.noTables(freeFourth) : t[state],
    button("retry-load", t.tryAgain, retry),
    choose && other !== "string" && button("other-fourth", t.useFourth(!freeFourth), useOther),
  );
}

/**
 * @param {boolean} freeFourth
 * @param {(tutor: Tutor) => Part[]} draw
 * @param {ChooseFourth} [choose]
 */
export function withTutor(freeFourth, draw, choose) {
  const tutor = tutorFor(freeFourth);
  if (tutor) return draw(tutor);
  const title = html("h1.unseen", { "data-key": HEADING, tabindex: -1 }, t.hazari);
  return [title, trouble(freeFourth, choose) ?? html("p.panel", {}, t.loading)];
}
