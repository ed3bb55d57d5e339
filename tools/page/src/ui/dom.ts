// DOM helpers. Strings only ever become text nodes, never markup, and the bridge's content security
// policy enforces that.
import { type Art, drawArt } from "../draw/sprite_atlas.ts";
import { resizeCanvas, contextOf } from "../draw/painter.ts";
import { keepingFocus } from "./focus.ts";

// How long a control may show a choice that the server has not confirmed.
const UNCONFIRMED_MS = 700;

export type Child = Node | string | false | undefined;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...present(children));
  return element;
}

export function elementById(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

export function button(
  classes: string,
  act: (event: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = make("button", classes, ...children);
  element.addEventListener("click", act);
  // A focused button would swallow Space and Enter, so a click must not focus it.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
  });
  return element;
}

export function labelled<Element extends HTMLElement>(label: string, element: Element): Element {
  element.title = label;
  element.setAttribute("aria-label", label);
  return element;
}

export function choice(
  label: string,
  options: string[],
  chosen: number,
  choose: (index: number) => void,
): HTMLSelectElement {
  const element = labelled(
    label,
    make("select", "", ...options.map((text) => make("option", "", text))),
  );
  element.selectedIndex = chosen;
  // After a choice with the mouse, the keys go back to the game.
  let byKeys = false;
  for (const type of ["keydown", "pointerdown"]) {
    element.addEventListener(type, () => {
      byKeys = type === "keydown";
    });
  }
  element.addEventListener("change", () => {
    choose(element.selectedIndex);
    if (!byKeys) element.blur();
  });
  return element;
}

/** Capitalises the server's words, which begin in lower case. */
export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const keyCap = (key: string): HTMLElement => make("kbd", "", key);

/** Isolates a name, so that right-to-left script cannot reorder the text around it. */
export const nameTag = (name: string): HTMLElement => make("bdi", "name", name);

export function artCanvas(art: Art, pixels: number): HTMLCanvasElement {
  const canvas = make("canvas", "art");
  resizeCanvas(canvas, pixels, pixels, devicePixelRatio);
  canvas.style.width = canvas.style.height = `${pixels}px`;
  drawArt(contextOf(canvas, { willReadFrequently: true }), art, 0, 0, canvas.width);
  return canvas;
}

/** Draws an SVG path that is laid out on a grid of 24 by 24. */
export function icon(
  path: string,
  pixels: number,
  colour = "#dfe7ef",
  filled = false,
): HTMLCanvasElement {
  return artCanvas((ctx) => {
    ctx.translate(-1, -1);
    ctx.scale(1 / 12, 1 / 12);
    ctx.lineWidth = 2;
    ctx.strokeStyle = ctx.fillStyle = colour;
    ctx.stroke(new Path2D(path));
    if (filled) ctx.fill(new Path2D(path));
  }, pixels);
}

export function definitionList(...rows: ([string, Child] | false | undefined)[]): HTMLElement {
  return make(
    "dl",
    "",
    ...rows.flatMap((row) => (row ? [make("dt", "", row[0]), make("dd", "", row[1])] : [])),
  );
}

/**
 * An element whose children are rebuilt only when the data that it shows has changed. The focus
 * stays where it was, and a control that the user has changed goes back to showing the data, so a
 * choice that was refused or lost does not look as if it held.
 */
export class CachedElement {
  private static generation = 0;
  private key: string | undefined;
  private pressed = false;

  constructor(readonly element: HTMLElement) {
    // A button that is replaced between press and release gets no click.
    element.addEventListener("pointerdown", (event) => {
      this.pressed = event.target instanceof Element && event.target.closest("button") !== null;
    });
    element.addEventListener("change", () =>
      setTimeout(() => {
        this.key = undefined;
      }, UNCONFIRMED_MS),
    );
    for (const end of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(end, () =>
        setTimeout(() => {
          this.pressed = false;
        }),
      );
    }
  }

  /** Makes every element rebuild, so that nothing of the last match shows in the next. */
  static invalidateAll(): void {
    ++CachedElement.generation;
  }

  show(shows: unknown, build: () => Child[]): void {
    const { element } = this,
      key = JSON.stringify([CachedElement.generation, shows]);
    if (key === this.key || this.pressed || element.querySelector(":is(select:open)")) return;
    this.key = key;
    keepingFocus(element, () => element.replaceChildren(...present(build())));
  }

  hide(): void {
    this.show(null, () => []);
  }
}

/** Refreshes one panel. It is called about ten times a second. */
export type Panel = () => void;
