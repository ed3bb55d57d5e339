// What the selection can be told to do: the buttons of the command card.
import { isStructure, type OrderName, titleOf, type UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";
import type { Ability, Price, Upgrade } from "../model/rules.ts";
import type { Unit } from "../model/units.ts";
import { keyed, type KeyedOrderName, SPARE_KEYS } from "./order_keys.ts";
import type { OrderSender } from "./order_sender.ts";
import { obstacles, siteFor } from "./placement.ts";
import { shortage, unmetNeed, whyNotMade } from "./requirements.ts";
import { describeAbility, describeKind, describeUpgrade } from "./tooltips.ts";

export interface Action {
  title: string;
  /** Without one, it gets a spare key. */
  key?: string | undefined;
  help: string;
  /** What it builds or trains. */
  makes?: UnitKind;
  price?: Price;
  /** Selects the button's icon. */
  order?: OrderName | "unlock" | "ability";
  /** Set if the action is unavailable. */
  disabledReason?: string | undefined;
  /** Either `run` is set, which acts at once, or `atTarget`, which waits for a click. */
  run?: (shifted: boolean) => void;
  atTarget?: (to: Point, target: Unit | undefined, shifted: boolean) => void;
  /** Returns the reason if the clicked target is invalid. */
  check?: (to: Point, target: Unit | undefined) => string | undefined;
}

/** Gives the actions of one sort that those units have. There is at least one unit. */
type ActionSource = (game: Game, sender: OrderSender, units: Unit[]) => Action[];

/** The names in one of the lists of traits, each with the units that have it. */
function unitsByName(
  units: Unit[],
  list: "makes" | "researches" | "abilities",
): Map<string, Unit[]> {
  const kinds = [...new Set(units.map((unit) => unit.kind))],
    names = new Set(kinds.flatMap((kind) => kind.traits[list]));
  return new Map(
    [...names].map((name) => [name, units.filter((unit) => unit.kind.traits[list].includes(name))]),
  );
}

function moveActions(game: Game, sender: OrderSender, units: Unit[]): Action[] {
  const walk = (order: KeyedOrderName): Action => ({
    ...keyed(order),
    atTarget: (to, _, queued) => sender.give(order, units, { to, queued }),
  });
  const stand = (order: KeyedOrderName): Action => ({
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

function productionAction(game: Game, sender: OrderSender, makers: Unit[], type: UnitKind): Action {
  const action = {
    title: type.title,
    help: describeKind(game.catalog.rules, type),
    makes: type,
    price: type.traits.price,
    disabledReason: whyNotMade(game, makers[0].player, type),
  };
  if (!isStructure(type)) return { ...action, run: () => sender.give("train", makers, { type }) };
  return {
    ...action,
    atTarget: (to, _, queued) => sender.build(makers, type, siteFor(type, to), queued),
    check: (to) =>
      obstacles(game, type, siteFor(type, to)).length > 0 ? "There is no room there" : undefined,
  };
}

const production: ActionSource = (game, sender, units) =>
  [...unitsByName(units, "makes")].flatMap(([name, makers]) =>
    game.catalog.named([name]).map((type) => productionAction(game, sender, makers, type)),
  );

function researchAction(game: Game, sender: OrderSender, labs: Unit[], upgrade: Upgrade): Action {
  const { player } = labs[0],
    { index, name, needs, price } = upgrade;
  const isQueued = game.units.list.some(
    (unit) =>
      unit.player === player && isStructure(unit.kind) && game.queueOf(unit).includes(upgrade),
  );
  return {
    title: titleOf(name),
    help: describeUpgrade(game.catalog.rules, upgrade),
    order: "research",
    price,
    disabledReason: isQueued
      ? "It is being researched"
      : (unmetNeed(game, player, needs) ?? shortage(game, player, price)),
    run: () => sender.give("research", labs, { value: index }),
  };
}

const research: ActionSource = (game, sender, units) => {
  const labsOf = unitsByName(units, "researches");
  return game.catalog.rules.upgrades.flatMap((upgrade) => {
    const labs = labsOf.get(upgrade.name);
    if (!labs || game.hasUpgrade(upgrade, labs[0].player)) return [];
    return [researchAction(game, sender, labs, upgrade)];
  });
};

function abilityAction(game: Game, sender: OrderSender, users: Unit[], ability: Ability): Action {
  const { name, aim, price } = ability,
    kind = game.catalog.numberOf(name),
    wait = users.reduce((least, unit) => Math.min(least, game.cooldownSeconds(unit)), Infinity);
  const action: Action = {
    title: titleOf(name),
    help: describeAbility(game.catalog.rules, ability),
    order: "ability",
    price,
    disabledReason: wait > 0 ? `Ready in ${wait} s` : shortage(game, users[0].player, price),
  };
  if (aim === "nothing")
    return { ...action, run: (queued) => sender.give(kind, users, { queued }) };
  if (aim === "place")
    return { ...action, atTarget: (to, _, queued) => sender.give(kind, users, { to, queued }) };
  const fits = (unit: Unit) => (aim === "enemy" ? game.isEnemy(unit) : game.isFriend(unit.player));
  return {
    ...action,
    atTarget: (_, target, queued) => sender.give(kind, users, { target, queued }),
    check: (_, target) =>
      target && fits(target) ? undefined : `Click ${aim === "enemy" ? "an enemy" : "a friend"}`,
  };
}

const abilities: ActionSource = (game, sender, units) => {
  const usersOf = unitsByName(units, "abilities");
  return game.catalog.rules.abilities.flatMap((ability) => {
    const users = usersOf.get(ability.name);
    return users ? [abilityAction(game, sender, users, ability)] : [];
  });
};

const harvest: ActionSource = (game, sender, units) => {
  const { crops, resources } = game.catalog.rules,
    grown = [...new Set(crops.values())];
  const workersFor = (crop: number | undefined) =>
    units.filter((unit) => crop !== undefined && unit.kind.traits.gathers.includes(crop));
  const names = grown.filter((crop) => workersFor(crop).length > 0).map((crop) => resources[crop]);
  if (names.length === 0) return [];
  const ask = `Click on ground that gives ${names.join(" or ")}`;
  return [
    {
      title: "Harvest",
      help: `${ask}. A right click does the same.`,
      order: "gather",
      atTarget: (to, _, queued) =>
        sender.give("gather", workersFor(game.cropAt(to)), { to, queued }),
      check: (to) => (workersFor(game.cropAt(to)).length > 0 ? undefined : ask),
    },
  ];
};

const board: ActionSource = (game, sender, units) => {
  const riders = units.filter((unit) => unit.kind.traits.bulk > 0),
    hasCarrier = ({ kind, player }: Unit) => kind.traits.holds > 0 && player === riders[0].player;
  if (riders.length === 0 || !game.units.list.some(hasCarrier)) return [];
  const ridersOf = (carrier?: Unit) =>
    riders.filter((unit) => carrier && sender.canBoard(unit, carrier));
  return [
    {
      ...keyed("board"),
      atTarget: (_, target, queued) => sender.give("board", ridersOf(target), { target, queued }),
      check: (_, target) =>
        ridersOf(target).length > 0 ? undefined : "Click a carrier of yours that has room",
    },
  ];
};

const unload: ActionSource = (_, sender, units) => {
  const carriers = units.filter((unit) => unit.kind.traits.holds > 0);
  if (carriers.length === 0) return [];
  const isEmpty = carriers.every((unit) => unit.cargo.length === 0),
    action = { ...keyed("unload"), disabledReason: isEmpty ? "Nobody is inside" : undefined };
  if (isStructure(carriers[0].kind))
    return [{ ...action, run: () => sender.give("unload", carriers) }];
  return [
    { ...action, atTarget: (to, _, queued) => sender.give("unload", carriers, { to, queued }) },
  ];
};

const lock: ActionSource = (_, sender, units) => {
  const gates = units.filter((unit) => unit.kind.gate),
    locks = gates.some((gate) => gate.status.openTo !== 0);
  if (gates.length === 0) return [];
  return [
    {
      title: locks ? "Lock" : "Unlock",
      help: locks ? "Close the gate to everyone." : "Open the gate to your team and its allies.",
      order: locks ? "lock" : "unlock",
      run: () => sender.give("lock", gates, { value: Number(locks) }),
    },
  ];
};

const rally: ActionSource = (_, sender, units) => {
  const makers = units.filter((unit) => unit.kind.traits.makes.length > 0);
  if (makers.length === 0) return [];
  return [
    {
      ...keyed("rally"),
      atTarget: (to, target) => sender.give("rally", makers, { to: target ?? to }),
    },
  ];
};

const cancel: ActionSource = (game, sender, units) => {
  const busy = units.filter((unit) => !game.isFinished(unit) || game.queueOf(unit).length > 0);
  return busy.length > 0 ? [{ ...keyed("cancel"), run: () => sender.give("cancel", busy) }] : [];
};

/** Where both are selected, the units that move have the card, and the structures do not. */
export function actionsFor(game: Game, sender: OrderSender, units: Unit[]): Action[] {
  if (game.player === 0) return [];
  const { catalog } = game,
    moving = units.filter((unit) => !isStructure(unit.kind));
  const from = (sources: ActionSource[], doers: Unit[]) =>
    doers.length > 0 ? sources.flatMap((source) => source(game, sender, doers)) : [];
  const actions = from([moveActions], moving);
  if (catalog.skirmish && moving.length > 0) {
    actions.push(...from([production, abilities, harvest, board, unload], moving));
  } else if (catalog.skirmish) {
    const finished = units.filter((unit) => game.isFinished(unit));
    actions.push(...from([production, research, lock, unload, rally], finished));
    actions.push(...from([cancel], units));
  }
  for (const name of catalog.customOrders) {
    actions.push({
      title: titleOf(name),
      help: "An order of this game mode. Click a place or a unit.",
      atTarget: (to, target, queued) =>
        sender.give(catalog.numberOf(name), units, { to, target, queued }),
    });
  }
  let spare = 0;
  return actions.map((action) => ({ ...action, key: action.key ?? SPARE_KEYS.at(spare++) }));
}
