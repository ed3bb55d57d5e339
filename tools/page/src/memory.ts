// Keeps through a reload what only the page knows of a match: the control groups, the explored
// ground, the camera, what the hints have taught, a spectator's graphs and a replay's position.
import type { OrderName } from "./model/catalog.ts";
import type { Moment } from "./model/wire.ts";
import type { Scene, Session } from "./session.ts";
import { Stored } from "./storage.ts";

interface Memory {
  serial: number;
  player: number;
  ticksPerSecond: number;
  groups: number[][];
  selected: number[];
  explored: number[];
  camera: { x: number; y: number; zoom: number };
  given: (OrderName | number)[];
  moments: Moment[];
  playhead: { tick: number; playing: boolean } | undefined;
}

const stored = new Stored<Memory>("sessionStorage", "match");

/** A page that is reloaded after the end gets the result, but no description of the match. */
export const rememberedTickRate = (): number | undefined => stored.get()?.ticksPerSecond;

function memoryOf({ camera, playhead }: Session, { game, controls, fog }: Scene): Memory {
  const { selection, sender } = controls;
  return {
    serial: game.match.serial,
    player: game.player,
    ticksPerSecond: game.match.ticksPerSecond,
    groups: selection.groups.map((group) => group.map(({ id }) => id)),
    selected: selection.units.map(({ id }) => id),
    explored: fog.exploredRuns(),
    camera: { x: camera.x, y: camera.y, zoom: camera.zoom },
    given: [...sender.given],
    moments: playhead ? [] : game.moments,
    playhead: playhead && { tick: playhead.now(), playing: playhead.playing },
  };
}

function restore({ camera, playhead }: Session, scene: Scene, memory: Memory): void {
  const { game, controls, fog } = scene,
    { selection, sender } = controls;
  const living = (ids: number[]) => ids.flatMap((id) => game.units.byId.get(id) ?? []);
  memory.groups.forEach((ids, digit) => {
    selection.groups[digit] = living(ids);
  });
  selection.set(living(memory.selected));
  fog.addExplored(memory.explored);
  camera.zoom = memory.camera.zoom;
  camera.lookAt(memory.camera);
  for (const order of memory.given) sender.given.add(order);
  game.moments = [...memory.moments, ...game.moments];
  if (!playhead || !memory.playhead) return;
  playhead.seek(memory.playhead.tick);
  playhead.playing = memory.playhead.playing;
}

/**
 * Returns a function that restores the memory once the match's units are there. Call it right after
 * each sync, so that it cannot undo what the player has done since they appeared.
 */
export function rememberMatch(session: Session): () => void {
  let restored: Scene | undefined;
  // A page is hidden before it is reloaded, and before a phone discards it.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && restored) stored.set(memoryOf(session, restored));
  });
  return () => {
    const { scene } = session;
    if (!scene?.game.started || scene === restored) return;
    restored = scene;
    const memory = stored.get();
    if (memory?.serial === scene.game.match.serial && memory.player === scene.game.player)
      restore(session, scene, memory);
  };
}
