// Runs the keyboard's shortcuts, and pans by the arrow keys or at the window's edge.
import type { Session } from "../session.ts";
import { type ShortcutGroup, shortcutsFor } from "./shortcuts.ts";

const PAN_PIXELS_PER_MS = 1.1;
const EDGE_PIXELS = 4;

/** The names by which a shortcut may know a key, the best first. */
function namesOf({ key, code, ctrlKey, metaKey }: KeyboardEvent): string[] {
  const digit = code.startsWith("Digit") ? [code] : [];
  if (ctrlKey || metaKey) return digit;
  if (/^[a-z]$/i.test(key)) return [key.toUpperCase()];
  // On a layout without Latin letters, use the key's physical position.
  return code.startsWith("Key") ? [key, code.slice(3)] : [key, ...digit];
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

  shortcuts(): ShortcutGroup[] {
    return shortcutsFor(this.session, {
      openChat: this.openChat,
      hold: (arrow) => this.held.add(arrow),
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
      (target instanceof HTMLSelectElement && key !== "Escape") ||
      (target instanceof HTMLAnchorElement && key === "Enter") ||
      (target instanceof HTMLButtonElement && (key === " " || key === "Enter"))
    );
  }

  private press(event: KeyboardEvent): boolean {
    const live = this.shortcuts()
      .filter(({ always }) => always === true || !this.session.view.dialog)
      .flatMap(({ shortcuts }) => shortcuts);
    for (const name of namesOf(event)) {
      const shortcut = live.find(({ keys }) => keys?.includes(name));
      shortcut?.run?.(name, event);
      if (shortcut) return true;
    }
    return false;
  }
}
