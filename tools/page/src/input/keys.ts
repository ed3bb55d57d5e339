// Keyboard shortcuts, and panning by the arrow keys or at the window's edge.
import type { Playhead } from "../model/playhead.ts";
import type { Session, Scene } from "../session.ts";

const PAN_PIXELS_PER_MS = 1.1;
const EDGE_PIXELS = 4;
const ALERT_MS = 15_000;

function replayKey(event: KeyboardEvent, playhead: Playhead, shown: number): boolean {
  switch (event.key) {
    case " ":
      playhead.toggle();
      break;
    case ",":
      playhead.step(shown, -1);
      break;
    case ".":
      playhead.step(shown, 1);
      break;
    case "j":
      playhead.skip(-10);
      break;
    case "l":
      playhead.skip(10);
      break;
    case "[":
      playhead.changeSpeed(-1);
      break;
    case "]":
      playhead.changeSpeed(1);
      break;
    case "Home":
      playhead.seek(0);
      break;
    case "End":
      playhead.seek(playhead.lastTick);
      break;
    default:
      return false;
  }
  return true;
}

function playKey(event: KeyboardEvent, session: Session, { controls }: Scene): boolean {
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (digit !== undefined) {
    const saves = event.ctrlKey || event.metaKey || event.shiftKey;
    if (saves) controls.selection.saveGroup(Number(digit), event.shiftKey);
    else controls.recall(controls.selection.groups[Number(digit)]);
    return true;
  }
  if (event.ctrlKey || event.metaKey) return false;
  // On a layout without Latin letters, use the key's physical position.
  const letter = /^[a-z]$/i.test(event.key)
    ? event.key.toUpperCase()
    : event.code.replace(/^Key/, "");
  const action = controls.actions().find(({ key }) => key !== "" && key === letter);
  if (action) {
    controls.start(action.title, event.shiftKey);
  } else if (letter === "Z") {
    controls.recall(controls.army());
  } else if (letter === "I") {
    controls.recall(controls.idleWorkers(), true);
  } else if (event.key === " ") {
    const { alert } = controls;
    if (alert && performance.now() - alert.at < ALERT_MS) session.camera.lookAt(alert);
    else controls.lookHome();
    controls.alert = undefined;
  } else {
    return false;
  }
  return true;
}

export class Keys {
  private readonly held = new Set<string>();
  private edge = { x: 0, y: 0 };

  constructor(
    private readonly session: Session,
    private readonly openChat: (team: boolean) => void,
  ) {
    addEventListener("keydown", (event) => {
      if (!this.isForAControl(event) && this.press(event)) event.preventDefault();
    });
    addEventListener("keyup", (event) => this.held.delete(event.key));
    const rest = () => {
      this.edge = { x: 0, y: 0 };
    };
    addEventListener("blur", () => {
      this.held.clear();
      rest();
    });
    document.documentElement.addEventListener("pointerleave", rest);
    addEventListener("pointermove", ({ clientX, clientY }) => {
      const side = (at: number, size: number) =>
        Number(at >= size - EDGE_PIXELS) - Number(at < EDGE_PIXELS);
      this.edge = { x: side(clientX, innerWidth), y: side(clientY, innerHeight) };
    });
  }

  pan(elapsedMs: number): void {
    const way = (less: string, more: string) =>
      Number(this.held.has(more)) - Number(this.held.has(less));
    const pixels = Math.min(elapsedMs, 100) * PAN_PIXELS_PER_MS;
    this.session.camera.pan(
      (way("ArrowLeft", "ArrowRight") || this.edge.x) * pixels,
      (way("ArrowUp", "ArrowDown") || this.edge.y) * pixels,
    );
  }

  private isForAControl({ target, key, altKey }: KeyboardEvent): boolean {
    if (target instanceof HTMLInputElement && target.type === "range")
      return key.startsWith("Arrow");
    return (
      altKey ||
      target instanceof HTMLInputElement ||
      target instanceof HTMLSelectElement ||
      (target instanceof HTMLButtonElement && (key === " " || key === "Enter"))
    );
  }

  private press(event: KeyboardEvent): boolean {
    const { session } = this,
      { scene, playhead, view } = session;
    if (event.key === "?" || event.key === "F1") {
      view.dialog = view.dialog === "help" ? undefined : "help";
    } else if (event.key === "Escape") {
      if (view.dialog) view.dialog = undefined;
      else if (scene?.controls.targeting) scene.controls.targeting = undefined;
      else view.dialog = "menu";
    } else if (event.key === "Enter" && !playhead) {
      this.openChat(event.shiftKey);
    } else if (event.key === "F3") {
      view.debug = !view.debug;
    } else if (event.key.startsWith("Arrow")) {
      this.held.add(event.key);
    } else if (["+", "=", "-"].includes(event.key) && !event.ctrlKey && !event.metaKey) {
      session.camera.zoomBy(event.key === "-" ? 0.8 : 1.25);
    } else if (scene && !view.dialog) {
      const watches =
        playhead &&
        !event.ctrlKey &&
        !event.metaKey &&
        replayKey(event, playhead, scene.game.frame.tick);
      return watches === true || playKey(event, session, scene);
    } else {
      return false;
    }
    return true;
  }
}
