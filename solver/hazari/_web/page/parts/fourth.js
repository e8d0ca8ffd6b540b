// The choice of rule for the four-card group.

import { html } from "../dom.js";
import { t } from "../language.js";
import { isFetchingOtherTables } from "../tutors.js";
import { choice } from "./controls.js";

/**
 * @param {boolean} freeFourth
 * @param {(changes: { freeFourth: boolean }) => void} choose
 */
export function fourthChoice(freeFourth, choose) {
  /** @type {[boolean, string][]} */
  const options = [
    [false, t.weakest],
    [true, t.free],
  ];
  return html(
    "div",
    {},
    choice("free", t.fourth, options, freeFourth, (value) => choose({ freeFourth: value })),
    isFetchingOtherTables(freeFourth) && html("p.quiet", { role: "status" }, t.fetchingTables),
  );
}
