// The list of players, for spectators and replays. Under fog, a click shows that player's view.
import { badgeArt } from "../draw/unit_art.ts";
import { titleOf } from "../model/catalog.ts";
import type { Session } from "../session.ts";
import {
  button,
  labelled,
  make,
  nameTag,
  type Panel,
  elementById,
  artCanvas,
  CachedElement,
} from "./dom.ts";

const MAX_RESOURCES = 4;

export function playerList(session: Session): Panel {
  const content = new CachedElement(elementById("players")),
    { view } = session;
  return () => {
    if (session.scene?.game.player !== 0) return content.hide();
    const { game, skins } = session.scene,
      { match } = game;
    const columns = game.catalog.skirmish
      ? [...game.catalog.rules.resources.slice(0, MAX_RESOURCES), "supply", "army"]
      : match.playerFields.slice(0, 3);
    const rows = game.seats.map((_, index) => ({
      player: index + 1,
      name: session.nameOf(index + 1),
      out: session.lobby?.seats.at(index)?.out === true,
      values: columns.map((name) => game.playerField(name, index + 1) ?? 0),
    }));
    const row = (player: number, ...cells: (HTMLElement | string)[]) => {
      const element = button(
        view.player === player && match.fog ? "on" : "",
        () => {
          view.player = player;
        },
        ...cells,
      );
      element.disabled = !match.fog;
      return element;
    };
    content.show([rows, view.player, skins.allies], () => [
      row(
        0,
        make("span", "name", match.fog ? "Everyone's view" : "Players"),
        ...columns.map((name) => make("small", "number", titleOf(name))),
      ),
      ...rows.map(({ player, name, out, values }) =>
        labelled(
          `View of ${name}`,
          row(
            player,
            artCanvas(badgeArt(skins.style(player)), 16),
            out ? make("s", "name dim", nameTag(name)) : nameTag(name),
            ...values.map((value) => make("span", "number", String(value))),
          ),
        ),
      ),
    ]);
  };
}
