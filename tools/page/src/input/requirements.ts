// Why a player cannot yet train, build, research or use something. The server has the last word, so
// what the viewer does not know, such as the stock of another team's player, bars nothing.
import type { UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Price } from "../model/rules.ts";

export function unmetNeed(game: Game, player: number, needs: string[]): string | undefined {
  if (game.teamOf(player) !== game.teamOf(game.player)) return undefined;
  const stands = (name: string) =>
    game.units.list.some(
      (unit) => unit.player === player && unit.kind.name === name && game.isFinished(unit),
    );
  for (const name of needs) {
    const upgrade = game.catalog.rules.upgrades.find((one) => one.name === name);
    if (upgrade ? game.hasUpgrade(upgrade, player) : stands(name)) continue;
    return `Needs ${upgrade ? "the upgrade" : "a finished"} ${name.replaceAll("_", " ")}`;
  }
  return undefined;
}

export function shortage(game: Game, player: number, price: Price): string | undefined {
  const short = game.catalog.rules.resources.find(
    (name, index) => price[index] > (game.playerField(name, player) ?? Infinity),
  );
  return short && `Not enough ${short}`;
}

export function whyNotMade(game: Game, player: number, { traits }: UnitKind): string | undefined {
  const free =
    (game.playerField("supply_limit", player) ?? Infinity) -
    (game.playerField("supply", player) ?? 0);
  return (
    unmetNeed(game, player, traits.needs) ??
    shortage(game, player, traits.price) ??
    (traits.supply > Math.max(0, free) ? "Not enough supply" : undefined)
  );
}
