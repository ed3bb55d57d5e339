import type { ShortcutGroup } from "../input/shortcuts.ts";
import { type Child, definitionList, make } from "./dom.ts";

export function helpScreen(groups: ShortcutGroup[]): Child[] {
  const list = ({ title, shortcuts }: ShortcutGroup) =>
    make(
      "div",
      "",
      make("h3", "", title),
      definitionList(...shortcuts.map(({ label, help }): [string, string] => [label, help])),
    );
  // The first group is the longest, and has a column to itself.
  const columns = [groups.slice(0, 1), groups.slice(1)].filter(({ length }) => length > 0);
  return [
    make("h2", "", "Keys"),
    make("div", "columns", ...columns.map((column) => make("div", "stack", ...column.map(list)))),
  ];
}
