// The page's entry point. It starts three loops: taking in the match's state, drawing the map, and
// updating the panels.
//
// model/ holds the match or the replay, input/ turns the mouse and keys into orders, draw/ renders the
// map, and ui/ has the HTML panels. Session ties them together. The page simulates nothing.
import { SpriteDrawer } from "./draw/sprite_drawer.ts";
import { CanvasPainter } from "./draw/canvas_painter.ts";
import { makeGlPainter } from "./draw/gl_painter.ts";
import { Overlay } from "./draw/overlay.ts";
import type { Painter } from "./draw/painter.ts";
import { drawScene } from "./draw/scene.ts";
import { TerrainLayer } from "./draw/terrain_layer.ts";
import { listenOnMap, listenOnMinimap } from "./input/pointer.ts";
import { rememberMatch } from "./memory.ts";
import { Refusal } from "./model/bridge_client.ts";
import { clamp } from "./model/geometry.ts";
import type { Unit } from "./model/units.ts";
import { Session, type Scene } from "./session.ts";
import { labelled, make, elementById } from "./ui/dom.ts";
import { toast } from "./ui/messages.ts";
import { createPanels } from "./ui/panels.ts";

const SYNC_MS = 45,
  FASTEST_SYNC_MS = 30,
  IDLE_SYNC_MS = 500,
  PANELS_MS = 100;

declare global {
  /** For the browser's console, and for tests. */
  var tickmarch: Session;
}

function choosePainter(surface: HTMLElement): Painter {
  const wanted = new URLSearchParams(location.search).get("painter");
  const gl = make("canvas", ""),
    flat = make("canvas", "");
  const painter = wanted === "canvas" ? undefined : makeGlPainter(gl, flat, wanted === "webgl");
  surface.append(...(painter ? [gl, flat] : [flat]));
  return painter ?? new CanvasPainter(flat);
}

const session = (globalThis.tickmarch = new Session(toast));
const { camera } = session;
const surface = elementById("map"),
  minimap = labelled("Minimap", make("canvas", ""));
const painter = choosePainter(surface);
const sprites = new SpriteDrawer(painter, camera),
  ground = new TerrainLayer(painter);
const overlay = new Overlay(painter.ctx, camera);
const renderStats = { painter: painter.name, fps: 0, frameMs: 0 };
const { refresh: refreshPanels, keys } = createPanels(session, renderStats);
const restoreMemory = rememberMatch(session);
let lastFrameAt = 0,
  lastPanelsAt = 0,
  meanGapMs = 16;

function cursorFor({ controls }: Scene, hovered: Unit | undefined): string {
  if (controls.targeting) return "crosshair";
  if (!hovered || controls.dragged) return "default";
  const leader = controls.selection.own().at(0);
  return leader && controls.sender.defaultOrder(leader, hovered, hovered) === "attack"
    ? "crosshair"
    : "pointer";
}

function drawMap(scene: Scene, now: number): void {
  const { game, controls } = scene;
  if (!session.view.dialog) keys.pan(now - lastFrameAt);
  game.units.interpolate(now);
  const hovered = controls.pointer && controls.unitAt(camera.toMap(controls.pointer));
  surface.style.cursor = cursorFor(scene, hovered);
  painter.begin(camera.width, camera.height, (sprites.ratio = devicePixelRatio));
  drawScene(sprites, ground, scene, hovered, now);
  painter.finish();
  if (session.view.debug && session.view.graph) overlay.drawGraph(game);
  if (session.view.debug && session.view.traffic) overlay.drawTraffic(game);
  overlay.drawControls(scene, hovered, now);
  if (session.view.debug) overlay.drawInspection(game);
}

function measureScreen(): void {
  camera.resize(innerWidth, innerHeight);
}

function frame(): void {
  requestAnimationFrame(frame);
  const now = performance.now(),
    { scene } = session;
  if (scene && session.bridgeState !== "gone") drawMap(scene, now);
  if (now - lastPanelsAt >= PANELS_MS) {
    lastPanelsAt = now;
    refreshPanels();
    scene?.minimap.draw(minimap, scene, ground.overview, camera, now);
  }
  meanGapMs += (Math.min(now - lastFrameAt, 1000) - meanGapMs) * 0.05;
  renderStats.fps = 1000 / meanGapMs;
  renderStats.frameMs += (performance.now() - now - renderStats.frameMs) * 0.05;
  lastFrameAt = now;
}

async function keepInSync(): Promise<never> {
  for (;;) {
    const started = performance.now();
    let failed = false;
    try {
      await session.sync();
      restoreMemory();
      session.bridgeState = "there";
    } catch (error) {
      const refusal = error instanceof Refusal ? error : undefined;
      if (session.bridgeState === "there") console.warn(error);
      if (!refusal?.isPassing)
        [session.bridgeState, session.refusal] = ["gone", refusal?.message ?? ""];
      failed = true;
    }
    // In a replay, asking just as each tick is due keeps the motion even.
    const spent = performance.now() - started,
      tickDue = session.playhead?.msToNextTick() ?? Infinity;
    const wait =
      tickDue < 2 * SYNC_MS
        ? clamp(tickDue + 1, FASTEST_SYNC_MS - spent, Infinity)
        : SYNC_MS - spent;
    await new Promise((done) => setTimeout(done, failed || document.hidden ? IDLE_SYNC_MS : wait));
  }
}

elementById("radar").append(minimap);
listenOnMap(surface, session);
listenOnMinimap(minimap, session);
addEventListener("resize", measureScreen);
measureScreen();
requestAnimationFrame(frame);
void keepInSync();
