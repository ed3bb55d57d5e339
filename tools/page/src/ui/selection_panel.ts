import { badgeArt } from "../draw/unit_art.ts";
import { ACTIVITIES, isMine, isStructure, type UnitKind, titleOf } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Unit } from "../model/units.ts";
import { NEUTRAL } from "../model/wire.ts";
import type { Session, Scene } from "../session.ts";
import {
  button,
  type Child,
  definitionList,
  labelled,
  make,
  nameTag,
  type Panel,
  elementById,
  artCanvas,
  CachedElement,
} from "./dom.ts";

const MAX_KINDS = 12;

function meter(share: number, classes = ""): HTMLElement {
  const filled = make("i", "");
  filled.style.width = `${Math.round(share * 100)}%`;
  return make("span", `meter ${classes}`, filled);
}

function statsOf(game: Game, unit: Unit): [string, string][] {
  const { field, skirmish } = game.catalog,
    { traits } = unit.kind;
  if (!skirmish)
    return game.match.fields.map((name, index) => [titleOf(name), String(unit.field(index))]);
  if (isMine(unit.kind)) return [["Gold", String(unit.field(field.gold))]];
  const rows: [string, string][] = [["Health", `${unit.field(field.health)} / ${traits.health}`]];
  if (traits.armour > 0) rows.push(["Armour", String(traits.armour)]);
  if (traits.weapon) rows.push(["Range", traits.weapon.range.toFixed(1)]);
  if (!game.isFinished(unit)) rows.push(["Built", `${100 - unit.field(field.unbuilt)}%`]);
  if (!isStructure(unit.kind) && (game.player === 0 || !game.isEnemy(unit))) {
    rows.push(["Doing", ACTIVITIES.at(unit.field(field.activity)) ?? "unknown"]);
  }
  return rows;
}

function portrait(session: Session, { game, skins }: Scene, unit: Unit): Child[] {
  const health = game.healthOf(unit),
    queue = game.queueOf(unit);
  return [
    make(
      "div",
      "portrait",
      artCanvas(skins.art(unit.kind, unit.player), 64),
      health !== undefined && meter(health),
    ),
    make(
      "div",
      "",
      make("h2", "", unit.kind.title),
      unit.player !== NEUTRAL &&
        make(
          "div",
          "owner",
          artCanvas(badgeArt(skins.style(unit.player)), 12),
          nameTag(session.nameOf(unit.player)),
        ),
    ),
    definitionList(...statsOf(game, unit)),
    queue.length > 0 &&
      make(
        "div",
        "queue",
        ...queue.map((kind, index) =>
          labelled(
            kind.title,
            make(
              "div",
              "tile",
              artCanvas(skins.art(kind, unit.player), 32),
              index === 0 && meter(unit.field(game.catalog.field.progress) / 100, "work"),
            ),
          ),
        ),
      ),
  ];
}

function crowd({ game, controls, skins }: Scene) {
  const byKind = new Map<UnitKind, { player: number; count: number; health: number }>();
  for (const unit of controls.selection.units) {
    const entry = byKind.get(unit.kind) ?? { player: unit.player, count: 0, health: 0 };
    ++entry.count;
    entry.health += game.healthOf(unit) ?? NaN;
    byKind.set(unit.kind, entry);
  }
  const tiles = [...byKind].slice(0, MAX_KINDS).map(([kind, { player, count, health }]) => ({
    kind,
    player,
    count,
    health: Math.round((20 * health) / count) / 20,
  }));
  const { selection } = controls;
  return {
    shows: tiles.map((tile) => ({ ...tile, kind: tile.kind.index })),
    build: () =>
      tiles.map(({ kind, player, count, health }) =>
        labelled(
          `${count} ${kind.name}. Click to keep only these, or with Shift to drop them.`,
          button(
            "tile",
            ({ shiftKey }) => {
              selection.set(selection.units.filter((unit) => (unit.kind === kind) !== shiftKey));
            },
            artCanvas(skins.art(kind, player), 40),
            make("b", "", String(count)),
            make("small", "", kind.title),
            !Number.isNaN(health) && meter(health),
          ),
        ),
      ),
  };
}

export function selectionPanel(session: Session): Panel {
  const content = new CachedElement(elementById("selection"));
  return () => {
    const { scene } = session,
      units = scene?.controls.selection.units ?? [];
    if (!scene || units.length === 0) return content.hide();
    if (units.length > 1) {
      const { shows, build } = crowd(scene);
      return content.show(shows, build);
    }
    const [unit] = units;
    content.show([unit.id, scene.game.match.fields.map((_, index) => unit.field(index))], () =>
      portrait(session, scene, unit),
    );
  };
}
