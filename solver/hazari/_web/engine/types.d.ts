/** A name such as "AS", "TH" or "10h", or an id from 0 to 51: 4 × value + suit, with 0 for 2♣. */
export type Card = string | number;
/** Cards one by one, or their names in one text with spaces between. */
export type Cards = string | readonly Card[] | Uint8Array;
/** Four groups in any order, or one text with | between them. A result's own will do. */
export type Groups =
  string | readonly (Cards | PlayedGroup)[] | { readonly groups: readonly PlayedGroup[] };

export type Objective = "tricks" | "points";
export type GroupType = "indi" | "pair" | "colour" | "run" | "colour run" | "troy";
export type Grade = "best" | "close" | "mistake" | "blunder";
export type Player =
  "master" | "expert" | "points" | "greedy" | "casual" | "novice" | "random" | "card";
/** A whole number from 0 to 2⁶⁴ − 1. */
export type Seed = number | bigint;

export interface Goal {
  /** What to maximise: "tricks" unless given. */
  objective?: Objective;
  /** Your turn in the first trick, 1 to 4, if you know it. */
  seat?: number | null;
}

/** What produced a result. The engine never samples, so every margin is null. */
export interface Settings {
  objective: Objective;
  samples: 0;
  seed: 0;
  opponents: "expert";
  odds: "cards";
  a23: "second" | "top" | "bottom";
  free_fourth: boolean;
  spare_breaks_ties: boolean;
  fixed_order: boolean;
  target: number;
  format_version: number;
}

export interface PlayedGroup {
  /** Three, or four with the spare last. */
  cards: string[];
  type: GroupType;
  /** From 0 to 740; the higher wins. */
  rank: number;
}

export interface Group extends PlayedGroup {
  /** The chance of taking its trick. */
  win: number;
  win_margin: null;
  /** Proved: no opponent can hold what would take this trick. */
  certain: boolean;
}

export interface Arrangement {
  /** In the order of play. */
  groups: Group[];
  spare: string;
  expected_tricks: number;
  expected_points: number;
  tricks_margin: null;
  points_margin: null;
  trick_chances: null;
  trick_chance_margins: null;
}

export interface Solution extends Settings {
  hand: string[];
  seat: number | null;
  partitions: number;
  legal_partitions: number;
  /** The best, then its other plans or, if `ranked`, the next best. */
  arrangements: Arrangement[];
  /** Of the best over the next, in the objective's unit. */
  lead: number | null;
  lead_margin: null;
  too_close: false;
  ranked: boolean;
  /** The share of all hands, 0 to 100, that expect less. */
  percentile: number;
  /** What taking the strongest group first gives. */
  greedy: Arrangement;
  /** Of the best over that. */
  gain: number;
  gain_margin: null;
}

/** An illegal arrangement has a `reason`, and no `yours`, `loss` or `grade`. */
export interface Review extends Settings {
  hand: string[];
  seat: number | null;
  legal: boolean;
  reason: string | null;
  yours: Arrangement | null;
  best: Arrangement;
  loss: number | null;
  loss_margin: null;
  grade: Grade | null;
  against: Arrangement | null;
  /** Yours less `against`. */
  difference: number | null;
  difference_margin: null;
}

/** Seats are 1 to 4. */
export interface Trick {
  leader: number;
  winner: number;
  points: number;
  /** Those who equalled the winner, but played earlier. */
  tied: number[];
}

export interface Seat {
  groups: PlayedGroup[];
  tricks: number;
  points: number;
  /** Arranged by the solver, not given. */
  solved: boolean;
}

export interface Deal extends Settings {
  tricks: Trick[];
  seats: Seat[];
}

/** Flat arrays, a hand after a hand. */
export interface Solutions {
  /** 13 ids a hand, in arranged order with the spare last. */
  cards: Uint8Array;
  /** Four a hand. */
  ranks: Int16Array;
  expected_tricks: Float64Array;
  expected_points: Float64Array;
}

/** Every call answers at once, and throws a `HazariError` at bad input. */
export interface Hazari {
  /** The best arrangement of 13 cards, and up to `top` (3) in all. */
  solve(hand: Cards | Groups, options?: Goal & { top?: number; ranked?: boolean }): Solution;
  /** The best arrangement of many hands, given as 13 ids each. */
  solveMany(ids: Uint8Array, options?: Goal): Solutions;
  /** Four groups of names, as a player ("master") would arrange a hand. */
  arrange(hand: Cards | Groups, options?: { player?: Player; seed?: Seed }): string[][];
  /** Whether four groups are legal, and what they lose against the best. */
  review(groups: Groups, options?: Goal & { against?: Groups | null }): Review;
  /** Referee four hands in seat order. Any that is not arranged is solved first. */
  play(hands: readonly (Cards | Groups)[], options?: { objective?: Objective }): Deal;
  /** The strength of three cards, or of the best three of four. */
  rank(cards: Cards): number;
  /** Four hands of names: a seed's first deal or, counting from 0, its `number`th. */
  deal(seed?: Seed, options?: { number?: number; holding?: Cards | null }): string[][];
}

/** Input that cannot be used. The message is one line that names the cause. */
export class HazariError extends Error {}

/** `freeFourth` lets the four-card group be any strength. Other house rules are built in. */
export function load(options?: { freeFourth?: boolean }): Promise<Hazari>;
