// What the selection can be told to do: the buttons of the command card, and their keys.
import {
  type Catalog,
  isStructure,
  type UnitKind,
  type OrderName,
  titleOf,
} from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { OrderSender } from "./order_sender.ts";
import { obstacles, siteFor } from "./placement.ts";

// For what is built or trained, and then for a mode's own orders.
const SPARE_KEYS = "QWERTYUVBNJKL".split("");

// The orders that have a key of their own. `skirmish` says if one is only for it, or only not.
const ORDERS = {
  attack_move: {
    title: "Attack",
    key: "A",
    skirmish: true,
    help: "Go to a place and fight all enemies on the way, or attack one.",
  },
  move: {
    title: "Move",
    key: "M",
    skirmish: false,
    help: "Go to a place. A right click does the same.",
  },
  stop: { title: "Stop", key: "S", help: "Drop all orders." },
  hold: { title: "Hold", key: "H", help: "Stand, and give way to nobody." },
  patrol: { title: "Patrol", key: "P", help: "Walk to a place and back, again and again." },
  formation: { title: "Formation", key: "F", help: "March to a place in ranks." },
  follow: { title: "Follow", key: "O", help: "Keep up with a unit." },
  rally: {
    title: "Rally",
    key: "G",
    skirmish: true,
    brief: "Set a building's rally point",
    help: "Where new units go. A right click does the same.",
  },
  cancel: {
    title: "Cancel",
    key: "X",
    skirmish: true,
    brief: "Cancel training or building",
    help: "Drop the last of the queue, or tear down what is unfinished.",
  },
} satisfies Partial<Record<OrderName, KeyedOrder>>;

interface KeyedOrder {
  title: string;
  key: string;
  skirmish?: boolean;
  /** For the list of keys, where the title would not do. */
  brief?: string;
  help: string;
}

const keyed = (order: keyof typeof ORDERS) => ({ ...ORDERS[order], order });

/** Every key that can start an action in this match, for some selection. */
export function orderKeys({ skirmish, customOrders }: Catalog): { keys: string[]; help: string }[] {
  const fixed = Object.values<KeyedOrder>(ORDERS)
    .filter((order) => (order.skirmish ?? skirmish) === skirmish)
    .map(({ key, title, brief }) => ({ keys: [key], help: brief ?? title }));
  if (skirmish)
    return [...fixed, { keys: SPARE_KEYS, help: "Build or train, as the buttons show" }];
  return fixed.concat(
    customOrders
      .slice(0, SPARE_KEYS.length)
      .map(({ name }, index) => ({ keys: [SPARE_KEYS[index]], help: titleOf(name) })),
  );
}

export interface Action {
  title: string;
  key: string;
  help: string;
  /** What it builds or trains. */
  makes?: UnitKind;
  /** Selects the button's icon. */
  order?: OrderName;
  /** Set if the action is unavailable. */
  disabledReason?: string | undefined;
  /** Either `run` is set, which acts at once, or `atTarget`, which waits for a click. */
  run?: (shifted: boolean) => void;
  atTarget?: (to: Point, target: Unit | undefined, shifted: boolean) => void;
  /** Returns the reason if the clicked target is invalid. */
  check?: (to: Point, target: Unit | undefined) => string | undefined;
}

function describe(kind: UnitKind): string {
  const { traits } = kind,
    hits = traits.weapon?.damage.filter(([, amount]) => amount > 0) ?? [];
  const least = Math.min(...hits.map(([, amount]) => amount));
  const strong = hits.filter(([, amount]) => amount > least).map(([name]) => name);
  return [
    `${traits.cost} gold, ${traits.supply > 0 ? `${traits.supply} supply, ` : ""}${traits.seconds} s.`,
    `Health ${traits.health}.`,
    traits.weapon && `Damage ${least}, range ${traits.weapon.range.toFixed(1)}.`,
    strong.length > 0 && `Strong against ${strong.join(", ")}.`,
    traits.carries > 0 && "Gathers gold.",
    traits.depot && "Workers bring gold here.",
    traits.houses > 0 && `Adds ${traits.houses} supply.`,
    traits.makes.length > 0 &&
      `${isStructure(kind) ? "Trains" : "Builds"} ${traits.makes.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function whyUnavailable(game: Game, { traits }: UnitKind): string | undefined {
  const missing = traits.needs.find(
    (name) =>
      !game.units.list.some(
        (unit) => unit.player === game.player && unit.kind.name === name && game.isFinished(unit),
      ),
  );
  if (missing !== undefined) return `Needs a finished ${missing}`;
  const field = (name: string) => game.playerField(name) ?? 0;
  if (traits.cost > field("gold")) return "Not enough gold";
  const cramped = traits.supply > 0 && field("supply") + traits.supply > field("supply_limit");
  return cramped ? "Not enough supply" : undefined;
}

function moveActions(game: Game, sender: OrderSender, units: Unit[]): Action[] {
  const walk = (order: keyof typeof ORDERS): Action => ({
    ...keyed(order),
    atTarget: (to, _, queued) => sender.give(order, units, { to, queued }),
  });
  const stand = (order: keyof typeof ORDERS): Action => ({
    ...keyed(order),
    run: (queued) => sender.give(order, units, { queued }),
  });
  const attack: Action = {
    ...keyed("attack_move"),
    atTarget: (to, target, queued) => {
      if (target && game.isEnemy(target)) sender.rightClick(units, to, target, queued);
      else sender.give("attack_move", units, { to, queued });
    },
  };
  return [
    game.catalog.skirmish ? attack : walk("move"),
    stand("stop"),
    stand("hold"),
    walk("patrol"),
    walk("formation"),
    {
      ...keyed("follow"),
      atTarget: (_, target, queued) => sender.give("follow", units, { target, queued }),
      check: (_, target) => (target ? undefined : "Click a unit to follow"),
    },
  ];
}

function productionAction(game: Game, sender: OrderSender, units: Unit[], type: UnitKind): Action {
  const action = {
    title: type.title,
    key: "",
    help: describe(type),
    makes: type,
    disabledReason: whyUnavailable(game, type),
  };
  if (!isStructure(type)) {
    const makers = units.filter((unit) => unit.kind.traits.makes.includes(type.name));
    return {
      ...action,
      run: () => sender.give("train", makers, { type }),
    };
  }
  return {
    ...action,
    atTarget: (to, _, queued) => sender.build(units, type, siteFor(type, to), queued),
    check: (to) =>
      obstacles(game, type, siteFor(type, to)).length > 0 ? "There is no room there" : undefined,
  };
}

export function actionsFor(game: Game, sender: OrderSender, units: Unit[]): Action[] {
  if (game.player === 0) return [];
  const { catalog } = game;
  const moving = units.filter((unit) => !isStructure(unit.kind));
  const actions = moving.length > 0 ? moveActions(game, sender, moving) : [];
  if (catalog.skirmish) {
    const makers = moving.length > 0 ? moving : units.filter((unit) => game.isFinished(unit));
    const names = new Set(
      [...new Set(makers.map((unit) => unit.kind))].flatMap((kind) => kind.traits.makes),
    );
    actions.push(
      ...catalog.named([...names]).map((type) => productionAction(game, sender, makers, type)),
    );
    if (moving.length === 0 && names.size > 0) {
      actions.push({
        ...keyed("rally"),
        atTarget: (to, target) => sender.give("rally", makers, { to: target ?? to }),
      });
    }
    const busy = units.filter(
      (unit) => isStructure(unit.kind) && (!game.isFinished(unit) || game.queueOf(unit).length > 0),
    );
    if (moving.length === 0 && busy.length > 0) {
      actions.push({
        ...keyed("cancel"),
        run: () => sender.give("cancel", busy),
      });
    }
  }
  for (const { name, kind } of catalog.customOrders) {
    actions.push({
      title: titleOf(name),
      key: "",
      help: "An order of this game mode. Click a place or a unit.",
      atTarget: (to, target, queued) => sender.give(kind, units, { to, target, queued }),
    });
  }
  let spare = 0;
  return actions.map((action) => ({
    ...action,
    key: action.key || (SPARE_KEYS.at(spare++) ?? ""),
  }));
}
