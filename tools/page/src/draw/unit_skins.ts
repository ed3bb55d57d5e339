// Picks each unit type's art from its traits, so that a studio's own rules need no art.
import { type Catalog, takesGold, isStructure, isWorker, type UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";
import { isMelee } from "../model/rules.ts";
import { NEUTRAL } from "../model/wire.ts";
import { bracketsArt, scaffoldArt } from "./marker_art.ts";
import { NEUTRAL_STYLE, type PlayerStyle, playerStyleOf, sideStyleOf } from "./palette.ts";
import { type ResourceLook, resourceLooks } from "./resource_art.ts";
import type { Art } from "./sprite_atlas.ts";
import { structureArt, type StructureLook } from "./structure_art.ts";
import { type SilhouetteName, unitArt, type UnitLook } from "./unit_art.ts";

/** How much wider than a structure its brackets are, in cells. */
export const BRACKETS_MARGIN = 0.5;

function silhouetteOf(kind: UnitKind): SilhouetteName | number {
  const { weapon, ground } = kind.traits;
  if (kind.flies) return "aircraft";
  if (!kind.hasRules) return kind.index;
  if (!ground.includes(".")) return "boat";
  if (isWorker(kind)) return "worker";
  if (weapon && weapon.splash > 0) return "siege";
  if (kind.radius >= 0.7) return "heavy";
  if (kind.speed >= 6) return "scout";
  if (!weapon) return kind.index;
  return isMelee(weapon) ? "melee" : "ranged";
}

function emblemOf(kind: UnitKind): StructureLook["emblem"] {
  const { weapon, makes, houses } = kind.traits;
  if (kind.gate) return "gate";
  if (takesGold(kind)) return "star";
  if (weapon) return "turret";
  return makes.length > 0 ? "trainee" : houses > 0 ? "house" : "letter";
}

/** Half of each side of a structure that is so much wider, in halves of the longer one. */
function proportionsOf({ half, halfSize }: UnitKind, margin = 0): Point {
  const share = (side: number) => (side + margin / 2) / (halfSize + margin / 2);
  return { x: share(half.x), y: share(half.y) };
}

function looksOf(catalog: Catalog, resources: ResourceLook[]): (UnitLook | StructureLook)[] {
  const counts = new Map<UnitLook["silhouette"], number>();
  return catalog.kinds.map((kind) => {
    const { makes, resource } = kind.traits;
    if (isStructure(kind)) {
      return {
        silhouette: silhouetteOf(catalog.named(makes).at(0) ?? kind),
        pips: 0,
        emblem: emblemOf(kind),
        letter: String.fromCodePoint(kind.title.codePointAt(0) ?? 32),
        half: proportionsOf(kind),
        deposit: resource === undefined ? undefined : resources[resource],
      };
    }
    const silhouette = silhouetteOf(kind),
      pips = counts.get(silhouette) ?? 0;
    counts.set(silhouette, pips + 1);
    return { silhouette, pips };
  });
}

/** Caches each player's style, and the art for each pair of type and player. */
export class UnitSkins {
  readonly resources: ResourceLook[];
  /** What is drawn round a structure, by type. */
  readonly frames: { brackets: Art; scaffold: Art }[];
  /** The teams that are drawn as the viewer's allies. */
  allies = 0;
  private readonly looks: (UnitLook | StructureLook)[];
  /** By type, and then by twice the player, plus 1 for an open gate. */
  private arts: (Art | undefined)[][] = [];
  private styles: (PlayerStyle | undefined)[] = [];

  constructor(private readonly game: Game) {
    this.resources = resourceLooks(game.catalog.rules.resources);
    this.looks = looksOf(game.catalog, this.resources);
    this.frames = game.catalog.kinds.map((kind) => ({
      brackets: bracketsArt(proportionsOf(kind, BRACKETS_MARGIN)),
      scaffold: scaffoldArt(proportionsOf(kind)),
    }));
  }

  /** Call it after each frame. A spectator has the allies of player 1, whose team is solid. */
  followAlliances(): void {
    const { allies } = this.game.statusOf(this.game.player || 1);
    if (allies !== this.allies) [this.allies, this.arts, this.styles] = [allies, [], []];
  }

  style(player: number): PlayerStyle {
    return (this.styles[player] ??= this.styleOf(player));
  }

  art(kind: UnitKind, player: number, open = false): Art {
    const look = this.looks[kind.index],
      arts = (this.arts[kind.index] ??= []);
    return (arts[2 * player + Number(open)] ??=
      "emblem" in look
        ? structureArt(look, this.style(player), open)
        : unitArt(look, this.style(player)));
  }

  private styleOf(player: number): PlayerStyle {
    if (player === NEUTRAL || player === 0) return NEUTRAL_STYLE;
    const { game } = this,
      teams = game.seats.map(({ team }) => team);
    const style = game.match.players.at(player - 1)?.seatless
      ? sideStyleOf(player - 1 - teams.length, teams)
      : playerStyleOf(player, teams, game.player);
    return game.isFriend(player, game.player || 1) ? { ...style, pattern: "solid" } : style;
  }
}
