// The keys that start orders.
import { type Catalog, type OrderName, titleOf } from "../model/catalog.ts";

/** For the actions that have no key of their own, in the order of their buttons. */
export const SPARE_KEYS = "QWERTYUVBNJKL".split("");

const inSkirmish = ({ skirmish }: Catalog) => skirmish;
const hasCarriers = ({ skirmish, kinds }: Catalog) =>
  skirmish && kinds.some(({ traits }) => traits.holds > 0);

// The orders that have a key of their own.
const ORDERS = {
  attack_move: {
    title: "Attack",
    key: "A",
    applies: inSkirmish,
    help: "Go to a place and fight all enemies on the way, or attack one.",
  },
  move: {
    title: "Move",
    key: "M",
    applies: (catalog) => !catalog.skirmish,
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
    applies: inSkirmish,
    brief: "Set a building's rally point",
    help: "Where new units go. A right click does the same.",
  },
  cancel: {
    title: "Cancel",
    key: "X",
    applies: inSkirmish,
    brief: "Cancel training or building",
    help: "Drop the last of the queue, or tear down what is unfinished.",
  },
  board: {
    title: "Board",
    key: "C",
    applies: hasCarriers,
    brief: "Board a transport or a building",
    help: "Get into one of your transports or buildings. A right click does the same.",
  },
  unload: { title: "Unload", key: "D", applies: hasCarriers, help: "Let all the cargo out." },
} satisfies Partial<Record<OrderName, KeyedOrder>>;

interface KeyedOrder {
  title: string;
  key: string;
  /** Without it, every match has the order. */
  applies?: (catalog: Catalog) => boolean;
  /** For the list of keys, where the title would not do. */
  brief?: string;
  help: string;
}

export type KeyedOrderName = keyof typeof ORDERS;

export function keyed(order: KeyedOrderName) {
  const { title, key, help } = ORDERS[order];
  return { title, key, help, order };
}

/** Every key that can start an action in this match, for some selection. */
export function orderKeys(catalog: Catalog): { keys: string[]; help: string }[] {
  const fixed = Object.values<KeyedOrder>(ORDERS)
    .filter((order) => order.applies?.(catalog) ?? true)
    .map(({ key, title, brief }) => ({ keys: [key], help: brief ?? title }));
  if (catalog.skirmish)
    return [...fixed, { keys: SPARE_KEYS, help: "Build or train, as the buttons show" }];
  return fixed.concat(
    catalog.customOrders
      .slice(0, SPARE_KEYS.length)
      .map((name, index) => ({ keys: [SPARE_KEYS[index]], help: titleOf(name) })),
  );
}
