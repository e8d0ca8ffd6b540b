// Numbers, chances and cards as text.

import { built } from "../../engine/built.js";

/** @import { Objective } from "../../engine/types.js" */

const DECIMALS = { tricks: 2, points: 1 };
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const AS_TEXT = "\uFE0E"; // or phones draw a suit as an emoji

/** @param {string} card */
export function valueOn(card) {
  return card[0].replace("T", "10");
}

/** @param {string[]} cards */
export function faces(cards) {
  const sign = (/** @type {string} */ card) => SIGNS[/** @type {keyof typeof SIGNS} */ (card[1])];
  return cards.map((card) => valueOn(card) + sign(card) + AS_TEXT).join("\u00A0");
}

/** @param {string} digits A language's own, from 0 to 9. */
export function figuresIn(digits) {
  /** @param {number} value */
  function number(value, decimals = 0) {
    const text = value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
    return text.replace("-", "−").replace(/\d/g, (digit) => digits[Number(digit)]);
  }
  return {
    number,
    /** @param {number} value */
    signed: (value) => (value > 0 ? "+" : "") + number(value),
    /**
     * Only what is certain reads 100%.
     * @param {{ win: number, certain: boolean }} group
     */
    chance({ win, certain }) {
      if (win > 0.99 && !certain) return `>${number(99)}%`;
      return win < 0.01 ? `<${number(1)}%` : `${number(100 * win)}%`;
    },
    /** @type {(size: number, unit: Objective) => string} A loss or a gain. */
    gap: (size, unit) =>
      number(size, isZero(size, DECIMALS[unit]) ? built.decimals[unit] : DECIMALS[unit]),
  };
}

/** @type {(size: number, decimals: number) => boolean} */
const isZero = (size, decimals) => Number(size.toFixed(decimals)) === 0;

/**
 * A gap that would read as nothing is far less than the odds can tell apart.
 * @param {number} size
 * @param {Objective} unit
 */
export function isSlight(size, unit) {
  return isZero(size, built.decimals[unit]);
}
