import { badgeArt } from "../draw/unit_art.ts";
import { titleOf } from "../model/catalog.ts";
import type { Session, Scene } from "../session.ts";
import { type Child, make, nameTag, artCanvas } from "./dom.ts";

// The skirmish's other player fields, such as gold, are not totals of the match.
const SKIRMISH_STATISTICS = ["score", "gathered", "trained", "built", "kills", "losses"];

interface Result {
  reason: string;
  winners: number[];
  players: Map<string, unknown>[];
}

/** The text comes from a server or a file, and may be anything. */
function parse(text: string): Result {
  const entries = (value: unknown) =>
    new Map<string, unknown>(typeof value === "object" && value ? Object.entries(value) : []);
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  try {
    const result = entries(JSON.parse(text)),
      reason = result.get("reason");
    return {
      reason: typeof reason === "string" ? reason : text,
      winners: list(result.get("winners")).filter((winner) => typeof winner === "number"),
      players: list(result.get("players")).map(entries),
    };
  } catch {
    return { reason: text, winners: [], players: [] };
  }
}

export function resultScreen(session: Session, { game, skins }: Scene, text: string): Child[] {
  const { reason, winners, players } = parse(text);
  const columns = game.catalog.skirmish ? SKIRMISH_STATISTICS : game.match.playerFields;
  const verdict =
    winners.length === 0 || game.player === 0
      ? reason === "draw"
        ? "Draw"
        : "Match over"
      : winners.includes(game.player)
        ? "Victory"
        : "Defeat";
  const row = (entry: Map<string, unknown>, index: number) =>
    make(
      "tr",
      "",
      make(
        "td",
        "",
        artCanvas(badgeArt(skins.style(index + 1)), 16),
        " ",
        nameTag(session.nameOf(index + 1)),
        winners.includes(index + 1) && make("span", "good", " ★ won"),
      ),
      ...columns.map((name) => make("td", "number", String(Number(entry.get(name) ?? 0)))),
    );
  return [
    make("h1", verdict.toLowerCase(), verdict),
    make(
      "p",
      "dim",
      `${["victory", "draw", ""].includes(reason) ? "Ended" : titleOf(reason)} at ${game.clockText()}`,
    ),
    players.length > 0 &&
      make(
        "table",
        "",
        make(
          "tr",
          "",
          make("th", ""),
          ...columns.map((name) => make("th", "number", titleOf(name))),
        ),
        ...players.slice(0, game.match.players.length).map(row),
      ),
  ];
}
