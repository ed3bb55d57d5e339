// Chooses a look for each type from what it can do, so that a studio's rules need no art.
import { type Catalog, isMine, isStructure, isWorker, type Kind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { NEUTRAL } from "../model/wire.ts";
import type { Art } from "./atlas.ts";
import { figureArt, type FigureName, type Look, structureArt } from "./figures.ts";
import { type Livery, liveryOf, NEUTRAL_LIVERY } from "./palette.ts";

function figureOf(kind: Kind): FigureName | number {
  const { weapon, ground } = kind.traits;
  if (kind.flies) return "aircraft";
  if (!kind.ruled) return kind.index;
  if (!ground.includes(".")) return "boat";
  if (isWorker(kind)) return "worker";
  if (weapon && weapon.splash > 0) return "siege";
  if (kind.radius >= 0.7) return "heavy";
  if (kind.speed >= 6) return "scout";
  if (!weapon) return kind.index;
  return weapon.range > 1 ? "ranged" : "melee";
}

function looksOf(catalog: Catalog): Look[] {
  const counts = new Map<Look["figure"], number>();
  return catalog.kinds.map((kind): Look => {
    const { depot, weapon, makes, houses } = kind.traits,
      trainee = catalog.named(makes).at(0);
    const look = {
      figure: figureOf(trainee && isStructure(kind) ? trainee : kind),
      pips: 0,
      letter: String.fromCodePoint(kind.title.codePointAt(0) ?? 32),
    };
    if (!isStructure(kind)) {
      look.pips = counts.get(look.figure) ?? 0;
      counts.set(look.figure, look.pips + 1);
      return look;
    }
    if (isMine(kind)) return { ...look, emblem: "deposit" };
    if (depot) return { ...look, emblem: "star" };
    if (weapon) return { ...look, emblem: "turret" };
    return { ...look, emblem: trainee ? "trainee" : houses > 0 ? "house" : "letter" };
  });
}

export class Wardrobe {
  private readonly looks: Look[];
  private readonly arts: (Art | undefined)[][];
  private readonly liveries: (Livery | undefined)[] = [];

  constructor(private readonly game: Game) {
    this.looks = looksOf(game.catalog);
    this.arts = this.looks.map(() => []);
  }

  livery(player: number): Livery {
    const { game } = this;
    return (this.liveries[player] ??=
      player === NEUTRAL || player === 0
        ? NEUTRAL_LIVERY
        : liveryOf(
            player,
            game.match.players.map(({ team }) => team),
            game.player,
          ));
  }

  art(kind: Kind, player: number): Art {
    return (this.arts[kind.index][player] ??= (isStructure(kind) ? structureArt : figureArt)(
      this.looks[kind.index],
      this.livery(player),
    ));
  }
}
