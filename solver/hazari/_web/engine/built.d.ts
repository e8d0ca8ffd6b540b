// built.js does not exist in the sources: engine_files.py writes it for each site.

import type { Grade, GroupType, Objective, Player, Settings } from "./types.js";

/** Only in the page: the module, the tables of the standard fourth, and those of the free fourth. */
export const urls: [URL, URL, URL];
/** Only in the package: the same three, deflated and in base 64. */
export const packedModule: string;
export const standardTables: string;
export const freeTables: string;

export const built: {
  /** Names, by id. */
  cards: string[];
  /** Each with its lowest rank, weakest first. */
  types: [GroupType, number][];
  grades: Grade[];
  objectives: Objective[];
  /** A gap that is 0 to so many decimals is as good as none. */
  decimals: Record<Objective, number>;
  /** What the odds are typically off by. */
  oddsError: Record<Objective, number>;
  players: Player[];
  /** The labels of random streams, where they are not a player's name. */
  streams: { deal: string; random: string };
  settings: Settings;
  /** Different for any two sets of house rules, the free fourth aside. */
  rulesName: string;
  /** By such a name, the standard first: the rules, and their flags with this site's target. */
  ruleSets: Record<
    string,
    Pick<Settings, "a23" | "spare_breaks_ties" | "fixed_order"> & { flags: string[] }
  >;
  partitions: number;
  defaultTop: number;
  mostTop: number;
  mostDeals: number;
  /** How many hands the desk holds. */
  rows: number;
  /** In bytes. */
  moduleSize: number;
  gameSize: number;
  deskSize: number;
  /** The fields of `DESK` in records.py: the kind of number, the first byte and how many. */
  desk: Record<string, ["uint8" | "int8" | "int16" | "int32" | "float64", number, number]>;
};
