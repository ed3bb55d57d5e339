// The maps, matches and conditions that several files of tests share.
import { distance, type Point } from "../src/model/geometry.ts";
import type { Harness } from "./harness.ts";
import type { ShownUnit } from "./tab.ts";

export const SKIRMISH = "--mode skirmish --map-size 96 --countdown 0 --bot-level easy".split(" ");
export const DUEL = [...SKIRMISH, "--players", "2"];

/** 32 by 16 cells, with a wall down from the top in the middle. */
export function walledField(harness: Harness): string {
  const row = (y: number) => `${".".repeat(16)}${y < 10 ? "@" : "."}${".".repeat(15)}\n`;
  const rows = Array.from({ length: 16 }, (_, y) => row(y)).join("");
  return harness.write("field.map", `type octile\nheight 16\nwidth 32\nmap\n${rows}`);
}

/** A skirmish on the walled field. Each unit is given as its player, type and place. */
export function fight(
  harness: Harness,
  units: [number, string, number, number][],
  more: object = {},
): string {
  return harness.write("fight.json", {
    map: walledField(harness),
    ticks: 100_000,
    mode: "skirmish",
    units: units.map(([player, type, x, y]) => ({ player, type, at: [x, y] })),
    ...more,
  });
}

export function march(harness: Harness, more: object = {}): string {
  const unit = (player: number, x: number, y: number) => ({ player, type: "soldier", at: [x, y] });
  return harness.write("march.json", {
    map: walledField(harness),
    ticks: 20_000,
    unit_types: { soldier: { speed: 12 } },
    units: [unit(1, 10.5, 4.5), unit(1, 11.5, 4.5), unit(1, 10.5, 9.5), unit(2, 11.5, 6.5)],
    ...more,
  });
}

export const near = (place: Point, ids: number[]) => (units: ShownUnit[]) =>
  ids.every((id) => units.some((unit) => unit.id === id && distance(unit, place) < 2));

export const basesOf = (wanted: string) => (units: ShownUnit[]) =>
  units
    .filter(({ type }) => type === "base")
    .map(({ player }) => player)
    .join() === wanted;

/** Records a skirmish between two bots that ends at a time limit. */
export function recordSkirmish(harness: Harness, file: string, seconds: number): void {
  const rules = harness.run("rules").replace(/time_limit = \d+/, `time_limit = ${seconds}`);
  const flags = ["--rules", harness.write("short.toml", rules), "--record", file];
  harness.run("run", "--mode", "skirmish", "--bots", "2", ...flags);
}

/** A place beside a base where a building fits: toward the middle of the map, away from the mines. */
export const siteBeside = (base: Point): Point => ({
  x: base.x + Math.sign(48 - base.x) * 5,
  y: base.y + Math.sign(48 - base.y) * 4,
});
