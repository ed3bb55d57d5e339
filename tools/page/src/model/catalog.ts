// Interprets a match's unit types, fields and orders, which the page knows only by name.
import { Rules, type Traits } from "./rules.ts";
import type { Match, UnitType } from "./wire.ts";

// In the order of their numbers on the wire.
const BUILT_IN = ["move", "stop", "hold", "patrol", "follow", "formation", "surrender"] as const;
const SKIRMISH = [
  "attack",
  "attack_move",
  "gather",
  "build",
  "repair",
  "train",
  "cancel",
  "rally",
] as const;
const FIRST_OWN_ORDER = 1024;

export type OrderName = (typeof BUILT_IN)[number] | (typeof SKIRMISH)[number];

/** The values of the skirmish's field `activity`. */
export const ACTIVITIES = ["idle", "moving", "attacking", "gathering", "building", "holding"];

/** A unit type from the wire, with the values that the page derives from it. */
export interface UnitKind extends UnitType {
  index: number;
  title: string;
  traits: Traits;
  /** False for a type that the rules do not describe. Its traits are then all zero. */
  hasRules: boolean;
  /** A unit's radius, or half a structure's side, in cells. */
  halfSize: number;
}

export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export class Catalog {
  readonly kinds: UnitKind[];
  /** The mode's orders start with the skirmish's, so the page treats it as a skirmish. */
  readonly skirmish: boolean;
  /** The mode's other orders, of which only the names are known. */
  readonly customOrders: { name: string; kind: number }[];
  /** The indices of the unit fields that the page uses; -1 for a missing field. */
  readonly field;

  constructor(match: Match) {
    const rules = new Rules(match.rules);
    this.kinds = match.types.map((type, index) => ({
      ...type,
      index,
      title: titleOf(type.name),
      traits: rules.traitsOf(type.name),
      hasRules: rules.describes(type.name),
      halfSize: type.size > 0 ? type.size / 2 : type.radius,
    }));
    this.skirmish = SKIRMISH.every((name, index) => match.orders[index] === name);
    this.customOrders = match.orders
      .map((name, index) => ({ name, kind: FIRST_OWN_ORDER + index }))
      .slice(this.skirmish ? SKIRMISH.length : 0);
    const find = (name: string) => (this.skirmish ? match.fields.indexOf(name) : -1);
    this.field = {
      health: match.fields.indexOf("health"),
      target: find("target"),
      shots: find("shots"),
      unbuilt: find("unbuilt"),
      gold: find("gold"),
      activity: find("activity"),
      training: find("training"),
      progress: find("progress"),
      queue: find("queue"),
      rallyX: find("rally_x"),
      rallyY: find("rally_y"),
    };
  }

  named(names: readonly string[]): UnitKind[] {
    return names.flatMap((name) => this.kinds.find((kind) => kind.name === name) ?? []);
  }
}

export function orderNumber(name: OrderName): number {
  const builtIn = BUILT_IN.findIndex((other) => other === name);
  return builtIn >= 0 ? builtIn : FIRST_OWN_ORDER + SKIRMISH.findIndex((other) => other === name);
}

export const isStructure = (kind: UnitKind): boolean => kind.size > 0;
export const isWorker = (kind: UnitKind): boolean => kind.traits.carries > 0;
export const isMine = (kind: UnitKind): boolean => kind.traits.gold > 0;
export const isFighter = (kind: UnitKind): boolean => !isStructure(kind) && !isWorker(kind);
