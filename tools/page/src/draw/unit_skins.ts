// Picks each unit type's art from its traits, so that a studio's own rules need no art.
import { type Catalog, isMine, isStructure, isWorker, type UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { NEUTRAL } from "../model/wire.ts";
import type { Art } from "./sprite_atlas.ts";
import { unitArt, type SilhouetteName, type UnitLook, structureArt } from "./unit_art.ts";
import { type PlayerStyle, playerStyleOf, NEUTRAL_STYLE } from "./palette.ts";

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
  return weapon.range > 1 ? "ranged" : "melee";
}

function looksOf(catalog: Catalog): UnitLook[] {
  const counts = new Map<UnitLook["silhouette"], number>();
  return catalog.kinds.map((kind): UnitLook => {
    const { depot, weapon, makes, houses } = kind.traits,
      trainee = catalog.named(makes).at(0);
    const look = {
      silhouette: silhouetteOf(trainee && isStructure(kind) ? trainee : kind),
      pips: 0,
      letter: String.fromCodePoint(kind.title.codePointAt(0) ?? 32),
    };
    if (!isStructure(kind)) {
      look.pips = counts.get(look.silhouette) ?? 0;
      counts.set(look.silhouette, look.pips + 1);
      return look;
    }
    if (isMine(kind)) return { ...look, emblem: "deposit" };
    if (depot) return { ...look, emblem: "star" };
    if (weapon) return { ...look, emblem: "turret" };
    return { ...look, emblem: trainee ? "trainee" : houses > 0 ? "house" : "letter" };
  });
}

/** Caches each player's style, and the art for each pair of type and player. */
export class UnitSkins {
  private readonly looks: UnitLook[];
  private readonly arts: (Art | undefined)[][];
  private readonly styles: (PlayerStyle | undefined)[] = [];

  constructor(private readonly game: Game) {
    this.looks = looksOf(game.catalog);
    this.arts = this.looks.map(() => []);
  }

  style(player: number): PlayerStyle {
    const { game } = this;
    return (this.styles[player] ??=
      player === NEUTRAL || player === 0
        ? NEUTRAL_STYLE
        : playerStyleOf(
            player,
            game.match.players.map(({ team }) => team),
            game.player,
          ));
  }

  art(kind: UnitKind, player: number): Art {
    return (this.arts[kind.index][player] ??= (isStructure(kind) ? structureArt : unitArt)(
      this.looks[kind.index],
      this.style(player),
    ));
  }
}
