// The player's input state in one match: the selection, targeting and the drag box.
import { takesGold, isFighter, isWorker } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { type Box, middleOf, type Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import { type Action, actionsFor } from "./actions.ts";
import type { Camera } from "./camera.ts";
import { OrderSender, type SendOrder } from "./order_sender.ts";
import { Selection } from "./selection.ts";

const CLICK_SLACK_PIXELS = 6;

export class Controls {
  readonly selection: Selection;
  readonly sender: OrderSender;
  /** The action that is waiting for the player to click its target. */
  targeting: Action | undefined;
  /** The mouse position in screen pixels, while it is over the map. */
  pointer: Point | undefined;
  /** The selection box being dragged, in cells. */
  dragged: Box | undefined;
  /** The place and time of the latest alert. */
  alert: (Point & { at: number }) | undefined;

  constructor(
    private readonly game: Game,
    private readonly camera: Camera,
    send: SendOrder,
    private readonly showError: (why: string) => void,
  ) {
    this.selection = new Selection(game);
    this.sender = new OrderSender(game, send);
  }

  actions(): Action[] {
    return actionsFor(this.game, this.sender, this.selection.own());
  }

  unitAt(point: Point): Unit | undefined {
    return this.game.units.at(point, CLICK_SLACK_PIXELS / this.camera.zoom);
  }

  /**
   * Looks the action up again, because the selection may have changed since its button was made.
   */
  start(title: string, shifted: boolean): void {
    const action = this.actions().find((other) => other.title === title);
    if (action?.disabledReason) return this.showError(action.disabledReason);
    action?.run?.(shifted);
    this.targeting = action?.atTarget && action;
  }

  /** Runs the action at the target. Targeting goes on if Shift is held or the target is invalid. */
  confirmTarget(to: Point, target: Unit | undefined, shifted: boolean): void {
    const action = this.actions().find((other) => other.title === this.targeting?.title);
    const error = action?.check?.(to, target);
    if (error !== undefined) return this.showError(error);
    action?.atTarget?.(to, target, shifted);
    if (!shifted || !action) this.targeting = undefined;
  }

  rightClick(to: Point, target: Unit | undefined, shifted: boolean): void {
    if (this.targeting) this.targeting = undefined;
    else this.sender.rightClick(this.selection.own(), to, target, shifted);
  }

  army(): Unit[] {
    return this.game.own().filter((unit) => isFighter(unit.kind));
  }

  idleWorkers(): Unit[] {
    const { skirmish, field } = this.game.catalog;
    return this.game
      .own()
      .filter((unit) => skirmish && isWorker(unit.kind) && unit.field(field.activity) === 0);
  }

  /** Selects the units. If they are selected already, it centres the camera on them. */
  recall(group: Unit[], looks = false): void {
    const units = group.filter((unit) => !unit.status.stowed);
    if (units.length === 0) return;
    const again =
      units.length === this.selection.units.length && units.every((unit) => unit.selected);
    if (again || looks) this.camera.lookAt(middleOf(units));
    this.targeting = undefined;
    this.selection.set(units);
  }

  lookHome(): void {
    const own = this.game.own();
    const home = own.find((unit) => takesGold(unit.kind)) ?? own.at(0);
    if (home) this.camera.lookAt(home);
  }
}
