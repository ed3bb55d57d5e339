// Reads what the page shows from a match's rules (docs/rules.md). The server has checked them, but
// they come from the network or a file, so whatever is missing or of another type counts as absent.
import { Table } from "./json_table.ts";

/** An amount of each of the rules' resources. */
export type Price = number[];

export interface Weapon {
  range: number;
  splash: number;
  /** The projectile's speed; 0 for a weapon that hits at once. */
  speed: number;
  seconds: number;
  damage: [type: string, amount: number][];
}

export const isMelee = (weapon: Weapon): boolean => weapon.range <= 1;

export interface Traits {
  health: number;
  armour: number;
  price: Price;
  seconds: number;
  supply: number;
  houses: number;
  makes: string[];
  /** Buildings and upgrades. */
  needs: string[];
  researches: string[];
  abilities: string[];
  carries: number;
  /** The resources that a worker gathers, and those that a depot takes, by index. */
  gathers: number[];
  takes: number[];
  /** What a mine holds, by index. */
  resource: number | undefined;
  /** The room that it has for cargo, and the room that it takes: 0 if it cannot board. */
  holds: number;
  bulk: number;
  cloaked: boolean;
  detects: number;
  /** The symbols of the ground that it can stand on. */
  ground: string;
  weapon: Weapon | null;
}

export interface Upgrade {
  name: string;
  index: number;
  price: Price;
  seconds: number;
  needs: string[];
  /** The types that get the gains. */
  improves: string[];
  gains: Record<"damage" | "armour" | "speed" | "sight", number>;
  becomes: [from: string, to: string][];
}

export interface Ability {
  name: string;
  aim: (typeof AIMS)[number];
  range: number;
  /** The cooldown. */
  seconds: number;
  price: Price;
}

interface Type {
  table: Table;
  section: string;
}

interface MovementClass {
  ground: string;
  flies: boolean;
}

const AIMS = ["nothing", "place", "enemy", "friend"] as const;
const LAND: MovementClass = { ground: ".GSH23456789", flies: false };
const BUILT_IN_CLASSES: [string, MovementClass][] = [
  ["land", LAND],
  ["water", { ground: "W", flies: false }],
  ["amphibious", { ground: `${LAND.ground}W`, flies: false }],
  ["air", { ground: `${LAND.ground}WT@O`, flies: true }],
];

/** The words by which the rules can name a type: its name and its tags. */
function labelsOf(name: string, { table, section }: Type): string[] {
  const building = section === "buildings" ? ["building"] : [];
  return [...new Set([name, ...table.texts("tags"), ...building])];
}

export class Rules {
  /** By a cell's symbol. Ground hides what is behind it from those who stand lower. */
  readonly elevations = new Uint8Array(128);
  /** Gold is always the first. */
  readonly resources: string[];
  /** The resource that can be harvested from a cell, by its symbol's code. */
  readonly crops = new Map<number, number>();
  readonly weapons: Map<string, Weapon>;
  readonly upgrades: Upgrade[];
  readonly abilities: Ability[];
  private readonly root: Table;
  private readonly classes = new Map(BUILT_IN_CLASSES);
  private readonly types = new Map<string, Type>();

  constructor(json: string) {
    const root = (this.root = Table.parse(json));
    this.resources = ["gold", ...root.texts("resources")];
    for (const [, kind] of root.tables("terrain")) {
      const harvest = kind.table("harvest");
      for (const symbol of kind.text("symbols") ?? "") {
        this.elevations[symbol.charCodeAt(0)] = kind.number("elevation");
        if (harvest.number("amount") > 0)
          this.crops.set(symbol.charCodeAt(0), this.resourceOf(harvest));
      }
    }
    for (const [name, table] of root.tables("movement_classes")) this.addClass(name, table);
    for (const section of ["units", "buildings", "mines"]) {
      for (const [name, table] of root.tables(section)) this.types.set(name, { table, section });
    }
    this.weapons = new Map(root.tables("weapons").map(([name, one]) => [name, this.weapon(one)]));
    this.upgrades = root.tables("upgrades").map(([name, one], at) => this.upgrade(name, at, one));
    this.abilities = root.tables("abilities").map(([name, one]) => ({
      name,
      aim: AIMS.find((aim) => aim === one.text("aim")) ?? "nothing",
      range: one.number("range"),
      seconds: one.number("cooldown"),
      price: this.priceOf(one),
    }));
  }

  describes(type: string): boolean {
    return this.types.has(type);
  }

  /** All zero for a type that the rules do not describe. */
  traitsOf(type: string): Traits {
    const { table, section } = this.types.get(type) ?? { table: new Table(null), section: "" };
    const indices = (names: string[]) =>
      this.resources.flatMap((name, index) => (names.includes(name) ? [index] : []));
    const gathers = table.keys().includes("gathers") ? table.texts("gathers") : this.resources,
      bulk = table.keys().includes("bulk") ? table.number("bulk") : 1;
    return {
      health: table.number("health"),
      armour: table.number("armour"),
      price: this.priceOf(table),
      seconds: table.number("time"),
      supply: table.number("supply"),
      houses: table.number("houses"),
      makes: [...table.texts("builds"), ...table.texts("trains")],
      needs: table.texts("needs"),
      researches: table.texts("researches"),
      abilities: table.texts("abilities"),
      carries: table.number("carries"),
      gathers: table.number("carries") > 0 ? indices(gathers) : [],
      takes: indices(table.flag("depot", false) ? this.resources : table.texts("depot")),
      resource: section === "mines" ? this.resourceOf(table) : undefined,
      holds: table.number("holds"),
      bulk: section === "units" && table.number("holds") === 0 ? bulk : 0,
      cloaked: table.flag("cloaked", false),
      detects: table.number("detects"),
      ground: this.describes(type) ? this.classOf(table).ground : "",
      weapon: this.weapons.get(table.text("weapon") ?? "") ?? null,
    };
  }

  private resourceOf(table: Table): number {
    return Math.max(0, this.resources.indexOf(table.text("resource") ?? "gold"));
  }

  /** A plain number is a price in gold. */
  private priceOf(table: Table): Price {
    const amounts = table.table("cost");
    return this.resources.map((name, at) => amounts.number(name) + (at ? 0 : table.number("cost")));
  }

  private upgrade(name: string, index: number, table: Table): Upgrade {
    const improves = table.texts("improves"),
      becomes = table.table("becomes");
    return {
      name,
      index,
      price: this.priceOf(table),
      seconds: table.number("time"),
      needs: table.texts("needs"),
      improves: [...this.types]
        .filter((type) => labelsOf(...type).some((label) => improves.includes(label)))
        .map(([type]) => type),
      gains: {
        damage: table.number("damage"),
        armour: table.number("armour"),
        speed: table.number("speed"),
        sight: table.number("sight"),
      },
      becomes: becomes.keys().map((from) => [from, becomes.text(from) ?? ""]),
    };
  }

  private classOf(type: Table): MovementClass {
    return this.classes.get(type.text("class") ?? "land") ?? this.classes.get("land") ?? LAND;
  }

  private addClass(name: string, table: Table): void {
    const model = this.classes.get(table.text("like") ?? name) ?? this.classes.get("land") ?? LAND,
      ground = new Set(model.ground),
      costs = table.table("costs");
    for (const kind of costs.keys()) {
      for (const symbol of this.root.table("terrain").table(kind).text("symbols") ?? kind) {
        if (costs.number(kind) > 0) ground.add(symbol);
        else ground.delete(symbol);
      }
    }
    this.classes.set(name, {
      ground: [...ground].join(""),
      flies: table.flag("flies", model.flies),
    });
  }

  private weapon(weapon: Table): Weapon {
    const bonus = weapon.table("bonus");
    const damageTo = (name: string, type: Type) => {
      const hits = this.classOf(type.table).flies
        ? weapon.flag("hits_air", false)
        : weapon.flag("hits_ground", true);
      if (!hits || type.section === "mines") return 0;
      return labelsOf(name, type).reduce(
        (sum, label) => sum + bonus.number(label),
        weapon.number("damage"),
      );
    };
    return {
      range: weapon.number("range"),
      splash: weapon.number("splash"),
      speed: weapon.number("projectile_speed"),
      seconds: weapon.number("cooldown"),
      damage: [...this.types].map(([name, type]) => [name, damageTo(name, type)]),
    };
  }
}
