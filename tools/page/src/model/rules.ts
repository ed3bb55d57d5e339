// Reads what the page shows from a match's rules (docs/rules.md). The server has checked them, but
// they come from the network or a file, so whatever is missing or of another type counts as absent.

export interface Weapon {
  range: number;
  splash: number;
  /** The projectile's speed; 0 for a weapon that hits at once. */
  speed: number;
  seconds: number;
  damage: [type: string, amount: number][];
}

export interface Traits {
  health: number;
  armour: number;
  cost: number;
  seconds: number;
  supply: number;
  houses: number;
  makes: string[];
  needs: string[];
  carries: number;
  depot: boolean;
  gold: number;
  /** The symbols of the ground that it can stand on. */
  ground: string;
  weapon: Weapon | null;
}

interface MovementClass {
  ground: string;
  flies: boolean;
}

const LAND: MovementClass = { ground: ".GSH23456789", flies: false };
const BUILT_IN_CLASSES: [string, MovementClass][] = [
  ["land", LAND],
  ["water", { ground: "W", flies: false }],
  ["amphibious", { ground: `${LAND.ground}W`, flies: false }],
  ["air", { ground: `${LAND.ground}WT@O`, flies: true }],
];

/** A JSON object, with a getter for each type of value. */
class Table {
  private readonly values: Map<string, unknown>;

  constructor(json: unknown) {
    this.values = new Map(typeof json === "object" && json ? Object.entries(json) : []);
  }

  keys(): string[] {
    return [...this.values.keys()];
  }

  table(key: string): Table {
    return new Table(this.values.get(key));
  }

  tables(key: string): [string, Table][] {
    const members = this.table(key);
    return members.keys().map((name) => [name, members.table(name)]);
  }

  number(key: string): number {
    const value = this.values.get(key);
    return typeof value === "number" ? value : 0;
  }

  flag(key: string, otherwise: boolean): boolean {
    const value = this.values.get(key);
    return typeof value === "boolean" ? value : otherwise;
  }

  text(key: string): string | undefined {
    const value = this.values.get(key);
    return typeof value === "string" ? value : undefined;
  }

  texts(key: string): string[] {
    const value = this.values.get(key);
    return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
  }
}

function parse(json: string): Table {
  try {
    return new Table(JSON.parse(json));
  } catch {
    return new Table(null);
  }
}

export class Rules {
  /** By a cell's symbol. Ground hides what is behind it from those who stand lower. */
  readonly elevations = new Uint8Array(128);
  private readonly root: Table;
  private readonly classes = new Map(BUILT_IN_CLASSES);
  private readonly types = new Map<string, { table: Table; section: string }>();

  constructor(json: string) {
    const root = (this.root = parse(json));
    for (const [, kind] of root.tables("terrain")) {
      for (const symbol of kind.text("symbols") ?? "") {
        this.elevations[symbol.charCodeAt(0)] = kind.number("elevation");
      }
    }
    for (const [name, table] of root.tables("movement_classes")) this.addClass(name, table);
    for (const section of ["units", "buildings", "mines"]) {
      for (const [name, table] of root.tables(section)) this.types.set(name, { table, section });
    }
  }

  describes(type: string): boolean {
    return this.types.has(type);
  }

  /** All zero for a type that the rules do not describe. */
  traitsOf(type: string): Traits {
    const table = this.types.get(type)?.table ?? new Table(null),
      weapon = table.text("weapon");
    return {
      health: table.number("health"),
      armour: table.number("armour"),
      cost: table.number("cost"),
      seconds: table.number("time"),
      supply: table.number("supply"),
      houses: table.number("houses"),
      makes: [...table.texts("builds"), ...table.texts("trains")],
      needs: table.texts("needs"),
      carries: table.number("carries"),
      depot: table.flag("depot", false),
      gold: table.number("gold"),
      ground: this.describes(type) ? this.classOf(table).ground : "",
      weapon: weapon === undefined ? null : this.weapon(this.root.table("weapons").table(weapon)),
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
    const damageTo = (name: string, table: Table, section: string) => {
      const hits = this.classOf(table).flies
        ? weapon.flag("hits_air", false)
        : weapon.flag("hits_ground", true);
      if (!hits || section === "mines") return 0;
      const labels = [
        name,
        ...table.texts("tags"),
        ...(section === "buildings" ? ["building"] : []),
      ];
      return [...new Set(labels)].reduce(
        (sum, label) => sum + bonus.number(label),
        weapon.number("damage"),
      );
    };
    return {
      range: weapon.number("range"),
      splash: weapon.number("splash"),
      speed: weapon.number("projectile_speed"),
      seconds: weapon.number("cooldown"),
      damage: [...this.types].map(([name, { table, section }]) => [
        name,
        damageTo(name, table, section),
      ]),
    };
  }
}
