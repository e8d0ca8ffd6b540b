// The package's public face. types.d.ts describes it.

import { built, embedded } from "./built.js";
import { solverOn } from "./calls.js";
import { checkedOptions, checkedSwitch } from "./input.js";
import { inflate, startMachine } from "./machine.js";

export { HazariError } from "./input.js";

/** @type {typeof import("./types.js").load} */
export async function load(options) {
  const { freeFourth = built.settings.free_fourth } = checkedOptions(options, ["freeFourth"]);
  const tables = decoded(embedded[checkedSwitch("freeFourth", freeFourth) ? 2 : 1]);
  return solverOn(await startMachine(freeFourth, await inflate(decoded(embedded[0])), tables));
}

/** @param {string} base64 */
function decoded(base64) {
  const letters = atob(base64);
  return new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
}
