// What the graphs can show: the player fields over time, and the income that follows from them.
import { titleOf } from "./catalog.ts";
import type { Game } from "./game.ts";

// Gold comes in loads, so income is a mean over the last half minute, and unknown at first.
const INCOME_SECONDS = 30,
  LEAST_INCOME_SECONDS = 10;

export interface Measure {
  title: string;
  /** One for each of the game's moments; undefined where it is not known. */
  values: (player: number) => (number | undefined)[];
}

function perMinute({ moments, match }: Game, totals: number[]): (number | undefined)[] {
  let from = 0;
  return moments.map(({ tick }, index) => {
    const secondsSince = (at: number) => (tick - moments[at].tick) / match.ticksPerSecond;
    while (secondsSince(Math.min(from + 1, index)) >= INCOME_SECONDS) ++from;
    if (secondsSince(from) < LEAST_INCOME_SECONDS) return undefined;
    return Math.round(((totals[index] - totals[from]) * 60) / secondsSince(from));
  });
}

export function measuresOf(game: Game): Measure[] {
  const all = game.match.playerFields.map((name, index) => ({
    title: titleOf(name),
    values: (player: number) =>
      game.moments.map((moment) => moment.playerFields.at(player - 1)?.at(index) ?? 0),
  }));
  const army = all.find(({ title }) => title === "Army"),
    gathered = all.find(({ title }) => title === "Gathered");
  if (!game.catalog.skirmish || !army || !gathered) return all;
  const income = game.catalog.rules.resources.length > 1 ? "Gathered" : "Gold";
  return [
    army,
    { title: `${income} a minute`, values: (player) => perMinute(game, gathered.values(player)) },
    ...all.filter((other) => other !== army),
  ];
}
