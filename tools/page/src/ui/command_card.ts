// The command card, and the quick selections beside the minimap.
import type { Action } from "../input/actions.ts";
import type { Price } from "../model/rules.ts";
import type { Session, Scene } from "../session.ts";
import { button, keyCap, make, type Panel, elementById, artCanvas, CachedElement } from "./dom.ts";
import { orderIcon } from "./order_icons.ts";

/** A line for each resource that it takes. */
function priceTag({ skins }: Scene, price: Price): HTMLElement {
  const lines = price.map((amount, index) => {
    const { icon, colour } = skins.resources[index],
      line = make("span", "", String(amount), price.length > 1 && artCanvas(icon, 9));
    line.style.setProperty("--resource", colour);
    return amount > 0 && line;
  });
  return make("span", "cost", ...lines);
}

function actionButton(scene: Scene, action: Action): HTMLElement {
  const { game, controls, skins } = scene;
  const { title, key, help, makes, price, order, disabledReason } = action;
  const classes = `action ${disabledReason ? "barred" : ""} ${controls.targeting?.title === title ? "on" : ""}`;
  const element = button(
    classes,
    (event) => controls.start(title, event.shiftKey),
    makes ? artCanvas(skins.art(makes, game.player), 34) : orderIcon(order, 24),
    make("span", "title", title),
    key !== undefined && keyCap(key),
    price && priceTag(scene, price),
    make(
      "span",
      "tip panel",
      make("b", "", title),
      help,
      disabledReason && make("em", "", disabledReason),
    ),
  );
  element.setAttribute("aria-label", title);
  return element;
}

export function commandCard(session: Session): Panel {
  const content = new CachedElement(elementById("card"));
  return () => {
    const { scene } = session,
      actions = scene?.controls.actions() ?? [];
    if (!scene || actions.length === 0) return content.hide();
    content.show(
      [
        scene.controls.targeting?.title,
        actions.map(({ title, disabledReason }) => [title, disabledReason]),
      ],
      () => [make("div", "actions", ...actions.map((action) => actionButton(scene, action)))],
    );
  };
}

export function quickSelections(session: Session): Panel {
  const content = new CachedElement(make("div", "quick"));
  elementById("middle").prepend(content.element);
  return () => {
    if (!session.scene) return;
    const { controls } = session.scene;
    const picks = [
      { key: "Z", title: "Army", units: () => controls.army() },
      { key: "I", title: "Idle", units: () => controls.idleWorkers() },
      ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 0].map((digit) => ({
        key: String(digit),
        title: "",
        units: () => controls.selection.groups[digit],
      })),
    ]
      .map((pick) => ({ ...pick, count: pick.units().length }))
      .filter(({ count }) => count > 0);
    content.show(picks, () =>
      picks.map(({ key, title, units, count }) =>
        button(
          title === "Idle" ? "urgent" : "",
          () => {
            controls.recall(units(), title === "Idle");
          },
          keyCap(key),
          `${title} ${count}`,
        ),
      ),
    );
  };
}
