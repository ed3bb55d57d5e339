// Interprets a match's unit types, fields and orders, which the page knows only by name.
import type { Point } from "./geometry.ts";
import { Rules, type Traits, type Upgrade } from "./rules.ts";
import type { Match, UnitStatus, UnitType } from "./wire.ts";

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
  "research",
  "board",
  "unload",
  "lock",
] as const;
// The skirmish of release 0.1 had only so many of those.
const OLDEST_SKIRMISH_ORDERS = 8;
const FIRST_OWN_ORDER = 1024;
// A mode that is built on the skirmish has its own after these.
const SKIRMISH_FIELDS =
  "health target shots unbuilt gold activity training progress queue rally_x rally_y".split(" ");
const SKIRMISH_PLAYER_FIELDS =
  "gold supply supply_limit army workers gathered spent trained built kills losses score".split(
    " ",
  );
const SKIRMISH_EFFECTS = ["shot", "blast"];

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
  /** A unit's radius, or half of each of a structure's sides, in cells. */
  half: Point;
  /** The larger of the two. */
  halfSize: number;
  usualStatus: UnitStatus;
}

/** What a building can have in its queue. */
export type Product = UnitKind | Upgrade;

const startsWith = (names: string[], first: readonly string[]) =>
  first.every((name, index) => names[index] === name);

/** Whether a mode with those player fields is the skirmish, or built on it. */
export const hasSkirmishStatistics = (playerFields: string[]): boolean =>
  startsWith(playerFields, SKIRMISH_PLAYER_FIELDS);

function kindOf(type: UnitType, index: number, rules: Rules): UnitKind {
  const { name, radius, size, sizeY, speed, sight } = type,
    half = size > 0 ? { x: size / 2, y: sizeY / 2 } : { x: radius, y: radius };
  return {
    ...{ ...type, index, half },
    title: titleOf(name),
    traits: rules.traitsOf(name),
    hasRules: rules.describes(name),
    halfSize: Math.max(half.x, half.y),
    usualStatus: {
      ...{ cloaked: false, frozen: false, stowed: false },
      ...{ speed, sight, detection: 0, carrier: undefined, openTo: 0 },
    },
  };
}

export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export class Catalog {
  readonly kinds: UnitKind[];
  readonly rules: Rules;
  /** The mode's orders and fields start with the skirmish's, so the page treats it as a skirmish. */
  readonly skirmish: boolean;
  /** False for the skirmish of release 0.1, which tells of shots only by the field `shots`. */
  readonly hasShotEffects: boolean;
  /** The mode's other orders and fields, of which only the names are known. */
  readonly customOrders: string[];
  readonly customFields: string[];
  readonly customPlayerFields: string[];
  /** The indices of the unit fields that the page uses; -1 for a missing field. */
  readonly field;

  constructor(private readonly match: Match) {
    const rules = (this.rules = new Rules(match.rules)),
      { orders, fields, playerFields } = match;
    this.kinds = match.types.map((type, index) => kindOf(type, index, rules));
    const known = startsWith(orders, SKIRMISH)
      ? SKIRMISH
      : SKIRMISH.slice(0, OLDEST_SKIRMISH_ORDERS);
    this.skirmish = startsWith(orders, known) && startsWith(fields, SKIRMISH_FIELDS);
    this.hasShotEffects = this.skirmish && startsWith(match.effects, SKIRMISH_EFFECTS);
    const besides = (names: string[], skirmishes: string[]) =>
      names.filter((name) => !this.skirmish || !skirmishes.includes(name));
    this.customOrders = besides(orders, [...known, ...rules.abilities.map(({ name }) => name)]);
    this.customFields = besides(fields, [...SKIRMISH_FIELDS, "carrying", "ready_at"]);
    this.customPlayerFields = besides(playerFields, [
      ...SKIRMISH_PLAYER_FIELDS,
      ...rules.resources,
      "upgrades",
    ]);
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
      carrying: find("carrying"),
      readyAt: find("ready_at"),
    };
  }

  /** The number on the wire of an ability, or of one of `customOrders`. */
  numberOf(order: string): number {
    return FIRST_OWN_ORDER + this.match.orders.indexOf(order);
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
export const isMine = (kind: UnitKind): boolean => kind.traits.resource !== undefined;
export const takesGold = (kind: UnitKind): boolean => kind.traits.takes.includes(0);
const isTransport = ({ traits }: UnitKind) => traits.holds > 0 && !traits.weapon;
export const isFighter = (kind: UnitKind): boolean =>
  !isStructure(kind) && !isWorker(kind) && !isTransport(kind);
