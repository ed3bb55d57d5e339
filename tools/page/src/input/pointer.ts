// The mouse, on the map and on the minimap.
import { boxBetween, distance, type Point } from "../model/geometry.ts";
import type { Session } from "../session.ts";

const LEFT = 0,
  MIDDLE = 1,
  RIGHT = 2;
const MIN_DRAG_PIXELS = 5;
const DOUBLE_CLICK_MS = 350;

const screenOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

export function listenOnMap(surface: HTMLElement, session: Session): void {
  const { camera } = session;
  let press: { screen: Point; map: Point } | undefined;
  let panFrom: Point | undefined;
  let lastClick = { id: -1, at: 0 };

  surface.addEventListener("pointerdown", (event) => {
    const controls = session.scene?.controls;
    if (!controls) return;
    surface.setPointerCapture(event.pointerId);
    const map = camera.toMap(screenOf(event));
    const pans =
      event.button === MIDDLE ||
      (event.button === LEFT && event.altKey) ||
      (event.button === RIGHT && session.scene?.game.player === 0);
    if (pans) panFrom = screenOf(event);
    else if (event.button === RIGHT) controls.rightClick(map, controls.unitAt(map), event.shiftKey);
    else if (controls.targeting) controls.confirmTarget(map, controls.unitAt(map), event.shiftKey);
    else press = { screen: screenOf(event), map };
  });

  surface.addEventListener("pointermove", (event) => {
    const controls = session.scene?.controls,
      screen = screenOf(event);
    if (!controls) return;
    controls.pointer = screen;
    if (panFrom) {
      camera.pan(panFrom.x - screen.x, panFrom.y - screen.y);
      panFrom = screen;
    } else if (press && (controls.dragged || distance(press.screen, screen) >= MIN_DRAG_PIXELS)) {
      controls.dragged = boxBetween(press.map, camera.toMap(screen));
    }
  });

  const release = (event: PointerEvent) => {
    const controls = session.scene?.controls;
    if (controls && press && event.type === "pointerup") {
      const { selection, dragged } = controls,
        unit = controls.unitAt(press.map);
      const twice = unit?.id === lastClick.id && event.timeStamp - lastClick.at < DOUBLE_CLICK_MS;
      if (dragged) selection.box(dragged, event.shiftKey);
      else if (unit && (twice || event.ctrlKey))
        selection.selectSameKind(unit, camera.view(), event.shiftKey);
      else if (unit && event.shiftKey) selection.toggle(unit);
      else if (!event.shiftKey) selection.set(unit ? [unit] : []);
      lastClick = { id: unit?.id ?? -1, at: event.timeStamp };
    }
    if (controls) controls.dragged = undefined;
    press = panFrom = undefined;
  };
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", () => {
    if (session.scene) session.scene.controls.pointer = undefined;
  });

  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
      camera.zoomBy(Math.exp(-pixels / 600), screenOf(event));
    },
    { passive: false },
  );
  // By default the middle button would scroll or paste.
  surface.addEventListener("mousedown", (event) => {
    if (event.button === MIDDLE) event.preventDefault();
  });
  document.addEventListener("contextmenu", (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
}

export function listenOnMinimap(canvas: HTMLCanvasElement, session: Session): void {
  let looking = false;
  const placeOf = (event: MouseEvent): Point | undefined => {
    const box = canvas.getBoundingClientRect();
    return session.scene?.minimap.toMap(
      (event.clientX - box.left) / box.width,
      (event.clientY - box.top) / box.height,
    );
  };
  canvas.addEventListener("pointerdown", (event) => {
    const controls = session.scene?.controls,
      place = placeOf(event);
    if (!controls || !place) return;
    canvas.setPointerCapture(event.pointerId);
    looking = event.button !== RIGHT && !controls.targeting;
    if (looking) session.camera.lookAt(place);
    else if (event.button === RIGHT) controls.rightClick(place, undefined, event.shiftKey);
    else controls.confirmTarget(place, undefined, event.shiftKey);
  });
  canvas.addEventListener("pointermove", (event) => {
    const place = placeOf(event);
    if (looking && place) session.camera.lookAt(place);
  });
  canvas.addEventListener("lostpointercapture", () => {
    looking = false;
  });
}
