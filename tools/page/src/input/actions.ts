// What the selection can be told to do: the buttons of the command card, and their keys.
import { isStructure, type UnitKind, type OrderName, titleOf } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { OrderSender } from "./order_sender.ts";
import { obstacles, siteFor } from "./placement.ts";

const SPARE_KEYS = "QWERTYUVBNJKL";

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
  const walk = (order: OrderName, key: string, help: string): Action => ({
    title: titleOf(order),
    key,
    help,
    order,
    atTarget: (to, _, queued) => sender.give(order, units, { to, queued }),
  });
  const stand = (order: OrderName, key: string, help: string): Action => ({
    title: titleOf(order),
    key,
    help,
    order,
    run: (queued) => sender.give(order, units, { queued }),
  });
  const attack: Action = {
    title: "Attack",
    key: "A",
    order: "attack_move",
    help: "Go to a place and fight all enemies on the way, or attack one.",
    atTarget: (to, target, queued) => {
      if (target && game.isEnemy(target)) sender.rightClick(units, to, target, queued);
      else sender.give("attack_move", units, { to, queued });
    },
  };
  return [
    game.catalog.skirmish
      ? attack
      : walk("move", "M", "Go to a place. A right click does the same."),
    stand("stop", "S", "Drop all orders."),
    stand("hold", "H", "Stand, and give way to nobody."),
    walk("patrol", "P", "Walk to a place and back, again and again."),
    walk("formation", "F", "March to a place in ranks."),
    {
      title: "Follow",
      key: "O",
      help: "Keep up with a unit.",
      order: "follow",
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
        title: "Rally",
        key: "G",
        order: "rally",
        help: "Where new units go. A right click does the same.",
        atTarget: (to, target) => sender.give("rally", makers, { to: target ?? to }),
      });
    }
    const busy = units.filter(
      (unit) => isStructure(unit.kind) && (!game.isFinished(unit) || game.queueOf(unit).length > 0),
    );
    if (moving.length === 0 && busy.length > 0) {
      actions.push({
        title: "Cancel",
        key: "X",
        order: "cancel",
        help: "Drop the last of the queue, or tear down what is unfinished.",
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
  return actions.map((action) => ({ ...action, key: action.key || SPARE_KEYS.charAt(spare++) }));
}
