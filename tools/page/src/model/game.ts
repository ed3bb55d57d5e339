// One match, as the viewer knows it.
import { Catalog, type UnitKind } from "./catalog.ts";
import type { Point } from "./geometry.ts";
import { HeadingHistory } from "./headings.ts";
import type { Terrain } from "./terrain.ts";
import { type Unit, Units } from "./units.ts";
import { CELL, type Frame, type Match, type Moment, NEUTRAL, type Traffic } from "./wire.ts";

const MAX_MOMENTS = 2048;

export function clockText(tick: number, ticksPerSecond: number): string {
  const seconds = Math.floor(tick / ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class Game {
  readonly catalog: Catalog;
  readonly units: Units;
  readonly headings: HeadingHistory;
  frame: Frame = { tick: 0, playerFields: [], news: [], newsEnd: 0, inspection: null };
  mesh: Int32Array = new Int32Array();
  traffic: Traffic = { truncated: false, tiles: [] };
  /** The history: all of a replay, or of a live match since the page was opened. */
  moments: Moment[] = [];
  /** True once the first units have arrived. */
  started = false;
  private momentTicks: number;

  /** `player` is 0 for a spectator and in a replay. */
  constructor(
    readonly match: Match,
    readonly player: number,
    public terrain: Terrain,
  ) {
    this.catalog = new Catalog(match);
    this.units = new Units(match, this.catalog);
    this.headings = new HeadingHistory(this.units);
    this.momentTicks = match.ticksPerSecond;
  }

  teamOf(player: number): number {
    if (player === 0 || player === NEUTRAL) return 0;
    return this.match.players.at(player - 1)?.team ?? player;
  }

  isEnemy(unit: Unit): boolean {
    return unit.player !== NEUTRAL && this.teamOf(unit.player) !== this.teamOf(this.player);
  }

  hasAllies(): boolean {
    const team = this.teamOf(this.player);
    return this.match.players.filter((player) => player.team === team).length > 1;
  }

  own(): Unit[] {
    return this.units.list.filter((unit) => unit.player === this.player);
  }

  playerField(name: string, player = this.player): number | undefined {
    const index = this.match.playerFields.indexOf(name);
    return index < 0 || player === 0
      ? undefined
      : this.frame.playerFields.at(player - 1)?.at(index);
  }

  isFinished(unit: Unit): boolean {
    return unit.field(this.catalog.field.unbuilt) === 0;
  }

  /** From 0 to 1, for a unit that can be hurt. */
  healthOf(unit: Unit): number | undefined {
    const { health } = this.catalog.field,
      most = unit.kind.traits.health;
    return health < 0 || most === 0
      ? undefined
      : Math.min(1, Math.max(0, unit.field(health) / most));
  }

  /** The type that a building is training, followed by those in its queue. */
  queueOf(unit: Unit): UnitKind[] {
    const { field, kinds } = this.catalog,
      waiting = unit.field(field.queue);
    return [
      unit.field(field.training),
      ...[0, 8, 16, 24].map((shift) => (waiting >>> shift) & 255),
    ].flatMap((number) => (number > 0 ? (kinds.at(number - 1) ?? []) : []));
  }

  rallyOf(unit: Unit): Point | undefined {
    const x = unit.field(this.catalog.field.rallyX),
      y = unit.field(this.catalog.field.rallyY);
    return x === 0 && y === 0 ? undefined : { x: x / CELL, y: y / CELL };
  }

  clockText(tick = this.frame.tick): string {
    return clockText(tick, this.match.ticksPerSecond);
  }

  /** Samples a live match for the graphs, and halves the rate when the history is full. */
  recordMoment(): void {
    const { tick, playerFields } = this.frame;
    // The fields come some time after a spectator joins, and until then they are unknown, not 0.
    if (playerFields.length === 0 || playerFields.some(({ length }) => length === 0)) return;
    if (tick < (this.moments.at(-1)?.tick ?? -Infinity) + this.momentTicks) return;
    this.moments.push({ tick, playerFields, removed: 0 });
    if (this.moments.length < MAX_MOMENTS) return;
    this.moments = this.moments.filter((_, index) => index % 2 === 0);
    this.momentTicks *= 2;
  }
}
