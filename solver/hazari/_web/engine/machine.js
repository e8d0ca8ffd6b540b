// The module and its memory, which is laid out as: constants, stack, the game's tables, the desk.

import { built } from "./built.js";

const PAGE = 65536;
const STACK_TOP = 5 * PAGE; // The constants fit the first page, and the stack grows down to them.
const ALIGNMENT = 64;
const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float64: Float64Array,
};

/**
 * @typedef {Uint8Array | Int8Array | Int16Array | Int32Array | Float64Array} Numbers
 * @typedef {object} Machine
 * @property {boolean} freeFourth
 * @property {Record<string, Numbers>} desk What a call is asked and answers, as flat arrays.
 * @property {(name: string, numbers?: Record<string, number>) => void} call
 *   Puts single numbers on the desk, and then calls an entry of the module.
 */

/**
 * @param {boolean} freeFourth
 * @param {BufferSource} code
 * @param {string} packedTables Those of that fourth.
 * @returns {Promise<Machine>}
 */
export async function startMachine(freeFourth, code, packedTables) {
  const tables = await unpacked(packedTables);
  const deskStart = STACK_TOP + Math.ceil(built.gameSize / ALIGNMENT) * ALIGNMENT;
  const pages = Math.ceil((deskStart + built.deskSize) / PAGE);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP);
  const env = { __linear_memory: memory, __stack_pointer: stack };
  const { instance } = await WebAssembly.instantiate(code, { env });
  new Uint8Array(memory.buffer).set(new Uint8Array(tables), STACK_TOP);
  const desk = deskAt(memory.buffer, deskStart);
  return {
    freeFourth,
    desk,
    call(name, numbers = {}) {
      for (const field in numbers) desk[field][0] = numbers[field];
      /** @type {Function} */ (instance.exports[name])(STACK_TOP, deskStart);
    },
  };
}

/**
 * @param {ArrayBuffer} buffer
 * @param {number} start
 */
function deskAt(buffer, start) {
  return Object.fromEntries(
    Object.entries(built.desk).map(([name, [kind, offset, count]]) => [
      name,
      new ARRAYS[kind](buffer, start + offset, count),
    ]),
  );
}

/**
 * The format has a checksum, so what is damaged fails here.
 * @param {string} base64 Of deflated bytes.
 */
export function unpacked(base64) {
  const letters = atob(base64);
  const packed = new Uint8Array(letters.length);
  for (let place = 0; place < packed.length; place++) packed[place] = letters.charCodeAt(place);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}
