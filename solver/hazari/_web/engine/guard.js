// A browser can miscompile the module. An answer with other cards than it was given shows that.

import { HAND_SIZE } from "./input.js";

export class WrongAnswer extends Error {
  name = "WrongAnswer";

  constructor() {
    super("the engine gave back other cards than it was given: update this browser or runtime");
  }
}

const given = new Uint8Array(256);

/**
 * Throws unless a part of `answer` holds just the different cards that the same part of `asked` does.
 * @param {ArrayLike<number>} answer
 * @param {ArrayLike<number>} asked
 */
export function checkSameCards(answer, asked, start = 0, end = asked.length) {
  let found = 0;
  for (let place = start; place < end; place++) given[asked[place]] = 1;
  for (let place = start; place < end; place++) {
    found += given[answer[place]];
    given[answer[place]] = 0;
  }
  if (found === end - start) return;
  given.fill(0);
  throw new WrongAnswer();
}

/**
 * The same for each of some hands.
 * @param {ArrayLike<number>} answer
 * @param {ArrayLike<number>} asked
 */
export function checkEachHand(answer, asked) {
  for (let start = 0; start < asked.length; start += HAND_SIZE) {
    checkSameCards(answer, asked, start, start + HAND_SIZE);
  }
}
