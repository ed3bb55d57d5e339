/**
 * A value that the browser keeps: in `sessionStorage` through a reload, or in `localStorage` for
 * good. A browser may forbid storage or have no room left, and then the value is simply not kept.
 */
export class Stored<Value> {
  constructor(
    private readonly area: "sessionStorage" | "localStorage",
    private readonly name: string,
  ) {}

  get(): Value | undefined {
    try {
      return (JSON.parse(window[this.area].getItem(this.name) ?? "null") as Value) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(value: Value): void {
    try {
      window[this.area].setItem(this.name, JSON.stringify(value));
    } catch {
      // The page works without it.
    }
  }
}
