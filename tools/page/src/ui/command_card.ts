// The command card, and the quick selections beside the minimap.
import type { Action } from "../input/actions.ts";
import type { OrderName } from "../model/catalog.ts";
import type { Session, Scene } from "../session.ts";
import {
  button,
  icon,
  keyCap,
  make,
  type Panel,
  elementById,
  artCanvas,
  CachedElement,
} from "./dom.ts";

const ICONS: Partial<Record<OrderName, string>> = {
  move: "M3 12H20M14 6L20 12L14 18",
  attack_move: "M12 2V8M12 16V22M2 12H8M16 12H22M19 12A7 7 0 1 0 5 12A7 7 0 1 0 19 12",
  stop: "M6 6H18V18H6Z",
  hold: "M12 3L20 6V12Q20 18 12 21Q4 18 4 12V6Z",
  patrol: "M4 8H20L16 4M20 16H4L8 20",
  formation: "M4 10L12 4L20 10M4 16L12 10L20 16M4 22L12 16L20 22",
  follow: "M2 12H11M7 8L11 12L7 16M22 12A3.5 3.5 0 1 0 15 12A3.5 3.5 0 1 0 22 12",
  rally: "M6 21V3L19 8L6 13",
  cancel: "M5 5L19 19M19 5L5 19",
};
const OTHER_ICON = "M12 3L21 12L12 21L3 12Z";

function actionButton({ game, controls, skins }: Scene, action: Action): HTMLElement {
  const { title, key, help, makes, order, disabledReason } = action;
  const classes = `action ${disabledReason ? "barred" : ""} ${controls.targeting?.title === title ? "on" : ""}`;
  const element = button(
    classes,
    (event) => controls.start(title, event.shiftKey),
    makes
      ? artCanvas(skins.art(makes, game.player), 34)
      : icon((order && ICONS[order]) ?? OTHER_ICON, 24),
    make("span", "title", title),
    key !== "" && keyCap(key),
    makes && make("span", "cost", String(makes.traits.cost)),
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
