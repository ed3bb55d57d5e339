// What the selection can be told to do: the buttons of the command card, and their keys.
import { isStructure, type Kind, type OrderName, titleOf } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Commander } from "./commander.ts";
import { obstacles, siteFor } from "./placement.ts";

const SPARE_KEYS = "QWERTYUVBNJKL";

export interface Action {
  title: string;
  key: string;
  help: string;
  /** What it builds or trains. */
  makes?: Kind;
  /** For its icon. */
  order?: OrderName;
  /** Why it cannot be done now. */
  obstacle?: string | undefined;
  /** One of these two is set. The second waits for a click. */
  run?: (shifted: boolean) => void;
  aim?: (to: Point, target: Unit | undefined, shifted: boolean) => void;
  /** Why a click there is no good. */
  vet?: (to: Point, target: Unit | undefined) => string | undefined;
}

function describe(kind: Kind): string {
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

function obstacleTo(game: Game, { traits }: Kind): string | undefined {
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

function marching(game: Game, commander: Commander, units: Unit[]): Action[] {
  const walk = (order: OrderName, key: string, help: string): Action => ({
    title: titleOf(order),
    key,
    help,
    order,
    aim: (to, _, queued) => commander.give(order, units, { to, queued }),
  });
  const stand = (order: OrderName, key: string, help: string): Action => ({
    title: titleOf(order),
    key,
    help,
    order,
    run: (queued) => commander.give(order, units, { queued }),
  });
  const attack: Action = {
    title: "Attack",
    key: "A",
    order: "attack_move",
    help: "Go to a place and fight all enemies on the way, or attack one.",
    aim: (to, target, queued) => {
      if (target && game.isEnemy(target)) commander.rightClick(units, to, target, queued);
      else commander.give("attack_move", units, { to, queued });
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
      aim: (_, target, queued) => commander.give("follow", units, { target, queued }),
      vet: (_, target) => (target ? undefined : "Click a unit to follow"),
    },
  ];
}

function making(game: Game, commander: Commander, units: Unit[], type: Kind): Action {
  const action = {
    title: type.title,
    key: "",
    help: describe(type),
    makes: type,
    obstacle: obstacleTo(game, type),
  };
  if (!isStructure(type)) {
    const makers = units.filter((unit) => unit.kind.traits.makes.includes(type.name));
    return {
      ...action,
      run: () => commander.give("train", makers, { type }),
    };
  }
  return {
    ...action,
    aim: (to, _, queued) => commander.build(units, type, siteFor(type, to), queued),
    vet: (to) =>
      obstacles(game, type, siteFor(type, to)).length > 0 ? "There is no room there" : undefined,
  };
}

export function actionsFor(game: Game, commander: Commander, units: Unit[]): Action[] {
  if (game.player === 0) return [];
  const { catalog } = game;
  const moving = units.filter((unit) => !isStructure(unit.kind));
  const actions = moving.length > 0 ? marching(game, commander, moving) : [];
  if (catalog.skirmish) {
    const makers = moving.length > 0 ? moving : units.filter((unit) => game.isFinished(unit));
    const names = new Set(
      [...new Set(makers.map((unit) => unit.kind))].flatMap((kind) => kind.traits.makes),
    );
    actions.push(...catalog.named([...names]).map((type) => making(game, commander, makers, type)));
    if (moving.length === 0 && names.size > 0) {
      actions.push({
        title: "Rally",
        key: "G",
        order: "rally",
        help: "Where new units go. A right click does the same.",
        aim: (to, target) => commander.give("rally", makers, { to: target ?? to }),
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
        run: () => commander.give("cancel", busy),
      });
    }
  }
  for (const { name, kind } of catalog.strangeOrders) {
    actions.push({
      title: titleOf(name),
      key: "",
      help: "An order of this game mode. Click a place or a unit.",
      aim: (to, target, queued) => commander.give(kind, units, { to, target, queued }),
    });
  }
  let spare = 0;
  return actions.map((action) => ({ ...action, key: action.key || SPARE_KEYS.charAt(spare++) }));
}
