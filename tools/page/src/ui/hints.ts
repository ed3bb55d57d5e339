// Tutorial hints: the one thing that a new player should do next.
import {
  ACTIVITIES,
  takesGold,
  isFighter,
  isMine,
  isStructure,
  isWorker,
  type UnitKind,
} from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Unit } from "../model/units.ts";
import type { Session, Scene } from "../session.ts";
import { Stored } from "../storage.ts";
import { button, labelled, make, type Panel, elementById, CachedElement } from "./dom.ts";

const ENOUGH_WORKERS = 10;
const ENOUGH_FIGHTERS = 20;
const ENOUGH_BARRACKS = 3;
const SPARE_SUPPLY = 3;
// A player with more units than this gets no hints.
const MAX_UNITS = 100;

const hidden = new Stored<boolean>("localStorage", "hintsHidden");

/** Whether the player wants hints. The browser remembers it for later matches. */
export const hintChoice = {
  wanted: hidden.get() !== true,
  set(wanted: boolean): void {
    this.wanted = wanted;
    hidden.set(!wanted);
  },
};

/** An unfinished building on which nobody works, unless a builder may be on its way there. */
function abandonedSite(game: Game, own: Unit[]): Unit | undefined {
  const targets = own
    .filter((unit) => ACTIVITIES[unit.field(game.catalog.field.activity)] === "building")
    .map((unit) => game.units.targetOf(unit));
  if (targets.includes(undefined)) return undefined;
  return own.find((unit) => !game.isFinished(unit) && !targets.includes(unit));
}

function skirmishHint({ game, controls }: Scene): string | undefined {
  const { catalog } = game,
    { given, plans } = controls.sender,
    own = game.own();
  if (own.length > MAX_UNITS) return undefined;
  // Each faction may have a worker of its own.
  const worker = own
    .flatMap(({ kind }) => [kind, ...catalog.named(kind.traits.makes)])
    .find(isWorker);
  if (!worker) return undefined;
  const field = (name: string) => game.playerField(name) ?? 0;
  const trains = (wanted: (kind: UnitKind) => boolean) => (kind: UnitKind) =>
    isStructure(kind) && catalog.named(kind.traits.makes).some(wanted);
  const owned = (wanted: (kind: UnitKind) => boolean) => own.filter((unit) => wanted(unit.kind));
  const idle = (unit: Unit) => game.isFinished(unit) && game.queueOf(unit).length === 0;
  const coming = (kind: UnitKind) =>
    own.some((unit) => unit.kind === kind && !game.isFinished(unit)) ||
    [...plans.values()].flat().some((step) => step.type === kind);
  const basics = catalog
    .named(worker.traits.makes)
    .filter((kind) => kind.traits.needs.length === 0);
  const build = (kind: UnitKind) =>
    `select a ${worker.name}, choose ${kind.title}, and click on open ground.`;

  const workers = owned(isWorker).length,
    base = owned(trains(isWorker)).at(0);
  const site = abandonedSite(game, own);
  if (site && workers > 0) {
    return `Nobody is building your ${site.kind.name}. To finish it, select a ${worker.name} and right-click it.`;
  }
  if (base && workers === 0 && idle(base))
    return `You have no ${worker.name} left: click your ${base.kind.name}, and train one.`;
  if (controls.idleWorkers().length > workers / 3 && catalog.kinds.some(isMine)) {
    return "Press I to select your idle workers, and right-click a pile of gold.";
  }
  if (base && !given.has("train") && field("trained") === 0) {
    return `Your workers gather gold. Click your ${base.kind.name}, and press Q to train one more.`;
  }
  const house = basics.find((kind) => kind.traits.houses > 0 && !takesGold(kind));
  if (house && !coming(house) && field("supply") + SPARE_SUPPLY > field("supply_limit")) {
    return `You are short of supply: ${build(house)}`;
  }
  const barracks = basics.find(trains(isFighter)),
    trainers = owned(trains(isFighter));
  if (barracks && trainers.length === 0 && !coming(barracks))
    return `Prepare an army: ${build(barracks)}`;
  const waiting = controls.army().filter((unit) => unit.field(catalog.field.activity) === 0);
  const hasRival = game.seats.some((_, index) => !game.isFriend(index + 1));
  if (hasRival && waiting.length >= ENOUGH_FIGHTERS) {
    return "Press Z to select your army, then A, and click the enemy on the minimap. Destroy all their buildings to win.";
  }
  const idleTrainer = trainers.find(idle);
  if (idleTrainer)
    return `Click your ${idleTrainer.kind.name} and train fighters.${hasRival ? ` Gather ${ENOUGH_FIGHTERS} before you attack.` : ""}`;
  if (base && workers < ENOUGH_WORKERS && idle(base)) {
    return `More workers bring more gold: train about ${ENOUGH_WORKERS} at your ${base.kind.name}.`;
  }
  if (
    barracks &&
    trainers.length < ENOUGH_BARRACKS &&
    !coming(barracks) &&
    field("gold") >= 2 * barracks.traits.price[0]
  ) {
    return `With gold to spare, train in more places: ${build(barracks)}`;
  }
  return undefined;
}

function hintFor(scene: Scene): string | undefined {
  const { game, controls } = scene;
  if (game.player === 0 || game.own().length === 0) return undefined;
  if (controls.sender.given.size === 0) {
    const chosen = controls.selection.own();
    if (chosen.length === 0) return "Drag a box round your units to select them.";
    if (!game.catalog.skirmish)
      return "Right-click where they should go. Hold Shift to add more stops.";
  }
  return game.catalog.skirmish ? skirmishHint(scene) : undefined;
}

export function hints(session: Session): Panel {
  const content = new CachedElement(elementById("hint"));
  return () => {
    const { scene } = session;
    const hint =
      hintChoice.wanted &&
      scene &&
      session.isPlaying() &&
      !scene.controls.targeting &&
      hintFor(scene);
    if (!hint) return content.hide();
    content.show(hint, () => [
      make("span", "", hint),
      labelled(
        "Hide the hints",
        button("plain", () => hintChoice.set(false), "×"),
      ),
    ]);
  };
}
