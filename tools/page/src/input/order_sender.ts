// Turns the player's input into orders. The server does not report a unit's order queue, so this
// also keeps an estimate of it, for drawing.
import type { Order } from "tickmarch";

import {
  ACTIVITIES,
  isStructure,
  type UnitKind,
  type OrderName,
  orderNumber,
} from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { clamp, distance, type Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";

// How long after an order the unit's fields can be trusted to show its effect.
const SETTLING_MS = 1200;

export interface OrderDetails {
  to?: Point;
  target?: Unit | undefined;
  /** The order's one byte of data is the type's index, or else `value`. */
  type?: UnitKind;
  value?: number;
  queued?: boolean;
}

export interface SentOrder extends OrderDetails {
  order: OrderName | number;
  to: Point;
  givenAt: number;
}

/** Sends an order, and resolves to whether the server took it. */
export type SendOrder = (order: Order) => Promise<boolean>;

/** An order without a verdict yet, and the plans that it replaced. */
interface Unanswered {
  steps: SentOrder[];
  queued: boolean;
  before: Map<Unit, SentOrder[]>;
}

export class OrderSender {
  /** Each unit's estimated order queue. */
  readonly plans = new Map<Unit, SentOrder[]>();
  /** The latest orders, whose targets flash on the map. */
  recent: SentOrder[] = [];
  /** Every kind of order that the server has taken. The hints use it. */
  readonly given = new Set<OrderName | number>();
  private readonly unanswered = new Set<Unanswered>();

  constructor(
    private readonly game: Game,
    private readonly send: SendOrder,
  ) {}

  give(order: OrderName | number, units: Unit[], details: OrderDetails = {}): void {
    const { target, type, value = type?.index, queued = false } = details;
    const { width, height } = this.game.match,
      point = target ?? details.to;
    const to = point && { x: clamp(point.x, 0, width - 0.01), y: clamp(point.y, 0, height - 0.01) };
    const steps = to ? [{ ...details, order, to, givenAt: performance.now() }] : [],
      planners = typeof order === "number" ? [] : units.filter((unit) => !isStructure(unit.kind)),
      sent: Unanswered = { steps, queued, before: new Map(planners.map((unit) => [unit, []])) };
    this.recent = [...this.recent.slice(-7), ...steps];
    this.unanswered.add(sent);
    this.plan(sent);

    void this.send({
      kind: typeof order === "number" ? order : orderNumber(order),
      units: units.map((unit) => unit.id),
      to,
      target: target?.id,
      data: value === undefined ? undefined : [value],
      queued,
    }).then((accepted) => {
      if (accepted) this.given.add(order);
      else this.withdraw(sent);
      this.unanswered.delete(sent);
    });
  }

  /** The order that a right click on `target`, or on the ground at `to`, gives the unit. */
  defaultOrder(unit: Unit, to: Point, target: Unit | undefined): OrderName | undefined {
    const { game } = this,
      { traits } = unit.kind;
    if (!game.catalog.skirmish) return isStructure(unit.kind) ? undefined : "move";
    if (
      target &&
      game.isEnemy(target) &&
      traits.weapon?.damage.some(([name, amount]) => name === target.kind.name && amount > 0)
    ) {
      return "attack";
    }
    if (isStructure(unit.kind)) return traits.makes.length > 0 ? "rally" : undefined;
    const resource = target ? target.kind.traits.resource : game.cropAt(to);
    if (resource !== undefined && traits.gathers.includes(resource)) return "gather";
    if (!target || game.teamOf(target.player) !== game.teamOf(unit.player)) return "move";
    const needsWork = !game.isFinished(target) || game.healthOf(target) !== 1;
    if (needsWork && traits.makes.includes(target.kind.name)) return "repair";
    return this.canBoard(unit, target) ? "board" : "move";
  }

  canBoard({ player, kind }: Unit, carrier: Unit): boolean {
    const { bulk } = kind.traits;
    return (
      bulk > 0 &&
      carrier.player === player &&
      this.game.isFinished(carrier) &&
      this.game.roomIn(carrier) >= bulk
    );
  }

  rightClick(units: Unit[], to: Point, target: Unit | undefined, queued: boolean): void {
    const defaults = units.map((unit) => this.defaultOrder(unit, to, target));
    for (const order of new Set(defaults)) {
      if (!order) continue;
      const doers = units.filter((_, index) => defaults[index] === order);
      if (order === "move") this.give(order, doers, { to, queued });
      else if (order === "rally") this.give(order, doers, { to: target ?? to });
      else this.give(order, doers, { to, target, queued });
    }
  }

  /** Sends the nearest builder. It prefers a free one, or a busy one if the order is queued. */
  build(units: Unit[], type: UnitKind, to: Point, queued: boolean): void {
    const builds = (unit: Unit) =>
      (this.plans.get(unit) ?? []).some((step) => step.order === "build") ||
      ACTIVITIES[unit.field(this.game.catalog.field.activity)] === "building";
    const remoteness = (unit: Unit) => distance(unit, to) + (builds(unit) === queued ? 0 : 10_000);
    const builder = units
      .filter((unit) => unit.kind.traits.makes.includes(type.name))
      .sort((a, b) => remoteness(a) - remoteness(b))
      .at(0);
    // Queue only behind building: gathering never ends, so the order would never start.
    if (builder) this.give("build", [builder], { to, type, queued: queued && builds(builder) });
  }

  arrived(unit: Unit): void {
    const plan = this.plans.get(unit),
      order = plan?.at(0)?.order;
    if (plan && (order === "move" || order === "formation")) this.plans.set(unit, plan.slice(1));
  }

  /** Drops the orders that appear to be finished. */
  pruneFinished(now: number): void {
    const { units, catalog } = this.game;
    for (const [unit, plan] of this.plans) {
      const step = plan.at(0);
      const idle =
        catalog.skirmish &&
        unit.field(catalog.field.activity) === 0 &&
        now - (plan.at(-1)?.givenAt ?? 0) > SETTLING_MS;
      if (!step || idle || !units.has(unit) || unit.status.stowed) {
        this.plans.delete(unit);
      } else if (this.isDone(unit, step)) {
        this.plans.set(unit, plan.slice(1));
      }
    }
  }

  private plan({ steps, queued, before }: Unanswered): void {
    for (const unit of before.keys()) {
      const plan = this.plans.get(unit) ?? [];
      before.set(unit, plan);
      this.plans.set(unit, queued ? [...plan, ...steps] : steps);
    }
  }

  /** Undoes all the unanswered orders, newest first, and plans the others again. */
  private withdraw(refused: Unanswered): void {
    for (const { before } of [...this.unanswered].reverse()) {
      for (const [unit, plan] of before) this.plans.set(unit, plan);
    }
    for (const other of this.unanswered) if (other !== refused) this.plan(other);
    this.recent = this.recent.filter((step) => !refused.steps.includes(step));
  }

  private isDone(unit: Unit, { order, target, to, type }: SentOrder): boolean {
    if (order === "build") return this.game.units.at(to, 0)?.kind === type;
    if (order === "attack_move") return distance(unit, to) < 3;
    if (!target) return order === "gather" && distance(unit, to) < 3;
    const works = order === "gather" || order === "repair";
    return (
      !this.game.units.has(target) || (works && distance(unit, target) < target.kind.halfSize + 2)
    );
  }
}
