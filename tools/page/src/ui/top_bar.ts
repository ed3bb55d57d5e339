import { badgeArt } from "../draw/figures.ts";
import { NUGGET } from "../draw/marks.ts";
import { titleOf } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Session } from "../session.ts";
import {
  button,
  type Child,
  icon,
  keyCap,
  make,
  nameTag,
  type Panel,
  part,
  picture,
  Slot,
} from "./dom.ts";

const MOST_FIELDS = 6;
const HOUSE = "M12 3L22 12H19V21H5V12H2Z";

const stock = (name: string, value: string, art?: Child, short = false) =>
  make("span", short ? "stock short" : "stock", art, make("b", "", value), make("small", "", name));

function stocks(game: Game): Child[] {
  const field = (name: string) => game.playerField(name) ?? 0;
  if (game.player === 0) return [];
  if (!game.catalog.skirmish) {
    return game.match.playerFields
      .slice(0, MOST_FIELDS)
      .map((name) => stock(titleOf(name), String(field(name))));
  }
  return [
    stock("Gold", String(field("gold")), picture(NUGGET, 18)),
    stock(
      "Supply",
      `${field("supply")}/${field("supply_limit")}`,
      icon(HOUSE, 16, "#9fb3c8", true),
      field("supply") >= field("supply_limit"),
    ),
  ];
}

export function topBar(session: Session): Panel {
  const slots = ["who", "stocks", "clock", "tools"].map((name) => new Slot(make("div", name)));
  const [who, stockSlot, clock, tools] = slots,
    { view } = session;
  part("top").append(...slots.map((slot) => slot.element));
  return () => {
    if (!session.table) return;
    const { game, wardrobe } = session.table,
      { player, match } = game;
    const name = player > 0 ? session.nameOf(player) : session.replay ? "Replay" : "Watching";
    who.show([match.serial, name], () => [
      player > 0 && picture(badgeArt(wardrobe.livery(player)), 18),
      nameTag(name),
      make("small", "", `${match.mode} on ${match.map}`),
    ]);
    stockSlot.show([match.serial, player > 0 && game.frame.playerFields.at(player - 1)], () =>
      stocks(game),
    );
    clock.show(game.clockText(), () => [game.clockText()]);
    tools.show(view.debug, () => [
      button(
        view.debug ? "on" : "",
        () => {
          view.debug = !view.debug;
        },
        "Debug",
        keyCap("F3"),
      ),
      button(
        "",
        () => {
          view.dialog = "help";
        },
        "Keys",
        keyCap("?"),
      ),
      button(
        "",
        () => {
          view.dialog = "menu";
        },
        "Menu",
        keyCap("Esc"),
      ),
    ]);
  };
}
