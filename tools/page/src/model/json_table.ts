/** A JSON object, with a getter for each type of value. One of another type counts as absent. */
export class Table {
  private readonly values: Map<string, unknown>;

  constructor(json: unknown) {
    this.values = new Map(typeof json === "object" && json ? Object.entries(json) : []);
  }

  /** Text that is not JSON gives an empty table. */
  static parse(json: string): Table {
    try {
      return new Table(JSON.parse(json));
    } catch {
      return new Table(null);
    }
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
