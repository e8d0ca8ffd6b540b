// The package's public face. types.d.ts describes it.

import { built, freeTables, packedModule, standardTables } from "./built.js";
import { solverOn } from "./calls.js";
import { checkedOptions, checkedSwitch } from "./input.js";
import { startMachine, unpacked } from "./machine.js";

export { HazariError } from "./input.js";

/** @type {typeof import("./types.js").load} */
export async function load(options) {
  const { freeFourth = built.settings.free_fourth } = checkedOptions(options, ["freeFourth"]);
  const tables = checkedSwitch("freeFourth", freeFourth) ? freeTables : standardTables;
  return solverOn(await startMachine(freeFourth, await unpacked(packedModule), tables));
}
