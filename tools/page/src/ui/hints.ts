// First steps: the one thing that a newcomer should do next.
import { isFighter, isMine, isStructure, isWorker, type Kind } from "../model/catalog.ts";
import type { Session, Table } from "../session.ts";
import { button, labelled, make, type Panel, part, Slot } from "./dom.ts";

const ENOUGH_WORKERS = 12;
const ENOUGH_FIGHTERS = 15;

function skirmishHint({ game, controls }: Table): string | undefined {
  const { catalog } = game,
    own = game.own(),
    { given } = controls.commander;
  const field = (name: string) => game.playerField(name) ?? 0;
  const trains = (wanted: (kind: Kind) => boolean) => (kind: Kind) =>
    isStructure(kind) && catalog.named(kind.traits.makes).some(wanted);
  const owned = (wanted: (kind: Kind) => boolean) => own.filter((unit) => wanted(unit.kind));
  const planned = [...controls.commander.plans.values()].flat().map((step) => step.type);
  const worker = catalog.kinds.find(isWorker),
    workers = owned(isWorker);
  const canBuild = catalog
    .named(worker?.traits.makes ?? [])
    .filter((kind) => kind.traits.needs.length === 0);
  const build = (kind: Kind) =>
    `select a ${worker?.name ?? "worker"}, choose ${kind.title}, and click on open ground.`;

  if (
    workers.length > 0 &&
    controls.idleWorkers().length === workers.length &&
    catalog.kinds.some(isMine)
  ) {
    return "Select your workers, and right-click a pile of gold to gather it.";
  }
  const base = owned(trains(isWorker)).at(0);
  if (base && !given.has("train")) {
    return `Click your ${base.kind.name}, the building with the star, and press Q to train a worker.`;
  }
  const house = canBuild.find((kind) => kind.traits.houses > 0 && !kind.traits.depot);
  const housing =
    own.some((unit) => unit.kind === house && !game.isFinished(unit)) || planned.includes(house);
  if (house && !housing && field("supply") + 2 > field("supply_limit") && own.length < 100) {
    return `You are short of supply: ${build(house)}`;
  }
  const barracks = canBuild.find(trains(isFighter)),
    schools = owned(trains(isFighter));
  if (barracks && schools.length === 0 && !planned.includes(barracks)) {
    return `Prepare an army: ${build(barracks)}`;
  }
  const army = controls.army().length,
    school = schools.find((unit) => game.isFinished(unit));
  if (army >= ENOUGH_FIGHTERS && !given.has("attack_move")) {
    return (
      "Press Z to select your army, then A, and click the enemy's mark on the minimap. " +
      "Destroy all their buildings to win."
    );
  }
  if (school && army < ENOUGH_FIGHTERS && game.queueOf(school).length === 0) {
    return `Click your ${school.kind.name} and train fighters. Gather about ${ENOUGH_FIGHTERS} before you attack.`;
  }
  if (base && workers.length < ENOUGH_WORKERS && game.queueOf(base).length === 0) {
    return `More workers bring more gold: train about ${ENOUGH_WORKERS} at your ${base.kind.name}.`;
  }
  return undefined;
}

function hintFor(table: Table): string | undefined {
  const { game, controls } = table;
  if (game.player === 0 || game.own().length === 0) return undefined;
  if (controls.commander.given.size === 0) {
    const chosen = controls.selection.own();
    if (chosen.length === 0) return "Drag a box round your units to select them.";
    if (!game.catalog.skirmish)
      return "Right-click where they should go. Hold Shift to add more stops.";
  }
  return game.catalog.skirmish ? skirmishHint(table) : undefined;
}

export function hints(session: Session): Panel {
  const slot = new Slot(part("hint"));
  let wanted = true;
  return () => {
    const { table, status } = session;
    const hint =
      wanted && table && status?.result === null && !table.controls.aiming && hintFor(table);
    if (!hint) return slot.hide();
    slot.show(hint, () => [
      make("span", "", hint),
      labelled(
        "Hide the hints",
        button(
          "plain",
          () => {
            wanted = false;
          },
          "×",
        ),
      ),
    ]);
  };
}
