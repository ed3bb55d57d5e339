import { isStructure } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { type Box, touches } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";

export class Selection {
  units: Unit[] = [];
  /** The control groups, by digit. */
  readonly groups: Unit[][] = Array.from({ length: 10 }, () => []);

  constructor(private readonly game: Game) {}

  /** The selected units that the player can order. */
  own(): Unit[] {
    return this.units.filter((unit) => this.game.canOrder(unit));
  }

  set(units: Unit[]): void {
    for (const unit of this.units) unit.selected = false;
    this.units = [...new Set(units)].filter((unit) => !unit.status.stowed);
    for (const unit of this.units) unit.selected = true;
  }

  pick(units: Unit[], adds: boolean): void {
    const mixes = adds && units.every((unit) => this.canGroup(unit));
    this.set(mixes ? [...this.units.filter((unit) => this.canGroup(unit)), ...units] : units);
  }

  toggle(unit: Unit): void {
    if (unit.selected) this.set(this.units.filter((other) => other !== unit));
    else this.pick([unit], true);
  }

  /** Selects the player's mobile units in the box; else their structures; else any one unit. */
  box(box: Box, adds: boolean): void {
    const inside = this.game.units.list.filter((unit) => touches(box, unit, unit.kind.halfSize));
    const own = inside.filter((unit) => this.canGroup(unit));
    const moving = own.filter((unit) => !isStructure(unit.kind));
    if (own.length > 0) this.pick(moving.length > 0 ? moving : own, adds);
    else if (!adds) this.set(inside.slice(0, 1));
  }

  selectSameKind(model: Unit, within: Box, adds: boolean): void {
    if (!this.canGroup(model)) return this.set([model]);
    this.pick(
      this.game.units.list.filter(
        (unit) => unit.kind === model.kind && unit.player === model.player && touches(within, unit),
      ),
      adds,
    );
  }

  saveGroup(digit: number, adds: boolean): void {
    const members = this.units.filter((unit) => this.canGroup(unit));
    this.groups[digit] = [...new Set([...(adds ? this.groups[digit] : []), ...members])];
  }

  /** A stowed unit leaves the selection, and stays in its groups. */
  dropGone(): void {
    const living = (list: Unit[]) => list.filter((unit) => this.game.units.has(unit));
    this.set(living(this.units));
    this.groups.forEach((group, digit) => {
      this.groups[digit] = living(group);
    });
  }

  private canGroup(unit: Unit): boolean {
    return this.game.player === 0 || this.game.canOrder(unit);
  }
}
