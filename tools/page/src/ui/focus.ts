// Keeps the keyboard's focus in place while the elements around it are replaced.

const CONTROLS = "button:enabled, select, input, a[href]";

const labelOf = (element: Element) => element.ariaLabel ?? element.textContent;

function controlsLabelled(root: Element, label: string): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (control) => labelOf(control) === label,
  );
}

/** The index of each element among its siblings, from a child of `root` down to `element`. */
function pathTo(root: Element, element: Element): number[] {
  const parent = element.parentElement;
  if (element === root || !parent) return [];
  return [...pathTo(root, parent), [...parent.children].indexOf(element)];
}

/** The control at the end of the path, or else the first in the smallest part that is still there. */
function controlNear(element: Element | null, path: number[]): HTMLElement | null {
  if (!(element instanceof HTMLElement)) return null;
  if (element.matches(CONTROLS)) return element;
  const deeper = path.length > 0 && controlNear(element.children.item(path[0]), path.slice(1));
  return deeper === false || deeper === null ? element.querySelector(CONTROLS) : deeper;
}

/** Focuses the control with the same label afterwards, or else the one in the same place. */
export function keepingFocus(root: HTMLElement, rebuild: () => void): void {
  const focused = document.activeElement;
  if (!focused || focused === root || !root.contains(focused)) return rebuild();
  const label = labelOf(focused),
    path = pathTo(root, focused),
    wasUnique = controlsLabelled(root, label).length === 1;
  rebuild();
  const alike = controlsLabelled(root, label);
  const heir = wasUnique && alike.length === 1 ? alike[0] : controlNear(root, path);
  heir?.focus({ preventScroll: true });
}
