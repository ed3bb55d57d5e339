// One tab of the browser, in which a test acts as a user does.
import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import type { Page } from "playwright-core";

import type { Point } from "../src/model/geometry.ts";
import type { UnitStatus } from "../src/model/wire.ts";

export const TIMEOUT_MS = Number(process.env.TEST_TIMEOUT_MS ?? 60_000);

export interface ShownUnit extends Point {
  id: number;
  player: number;
  type: string;
  selected: boolean;
  status: UnitStatus;
}

export class Tab {
  constructor(
    readonly page: Page,
    /** The program that serves the page, if it runs for this tab alone. */
    readonly bridge?: ChildProcess,
  ) {}

  /** The units, at the positions where they are drawn. The page has them before it shows the map. */
  async units(): Promise<ShownUnit[]> {
    if (!(await this.page.locator("#map").isVisible())) return [];
    return this.page.evaluate(() =>
      (tickmarch.scene?.game.units.list ?? []).map(
        ({ id, player, kind, x, y, selected, status }) => ({
          id,
          player,
          type: kind.name,
          x,
          y,
          selected,
          status,
        }),
      ),
    );
  }

  async selected(): Promise<number[]> {
    return (await this.units()).filter((unit) => unit.selected).map((unit) => unit.id);
  }

  async until(what: string, holds: (units: ShownUnit[]) => boolean): Promise<ShownUnit[]> {
    for (const deadline = Date.now() + TIMEOUT_MS; ;) {
      const units = await this.units();
      if (holds(units)) return units;
      assert(
        Date.now() < deadline,
        `waited in vain for ${what}: ${JSON.stringify(units.slice(0, 20))}`,
      );
      await this.page.waitForTimeout(50);
    }
  }

  async first(type: string): Promise<ShownUnit> {
    const isOne = (unit: ShownUnit) => unit.type === type;
    const found = (await this.until(type, (units) => units.some(isOne))).find(isOne);
    assert(found);
    return found;
  }

  onScreen(place: Point): Promise<[number, number]> {
    return this.page.evaluate(
      ({ x, y }): [number, number] => [tickmarch.camera.screenX(x), tickmarch.camera.screenY(y)],
      { x: place.x, y: place.y },
    );
  }

  /** Puts that place in the middle of the window, at so many pixels to a cell. */
  async look({ x, y }: Point, zoom: number): Promise<void> {
    await this.page.evaluate(
      (view) => {
        tickmarch.camera.zoom = view.zoom;
        tickmarch.camera.lookAt(view);
      },
      { x, y, zoom },
    );
  }

  async click(place: Point, button: "left" | "right" = "left"): Promise<void> {
    await this.page.mouse.click(...(await this.onScreen(place)), { button });
  }

  async box(from: Point, to: Point): Promise<void> {
    await this.page.mouse.move(...(await this.onScreen(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.onScreen(to)), { steps: 2 });
    await this.page.mouse.up();
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async sees(
    part: string,
    text: string | RegExp,
    state: "visible" | "attached" = "visible",
  ): Promise<void> {
    await this.page.locator(part).filter({ hasText: text }).first().waitFor({ state });
  }

  async seesNo(part: string, text: string | RegExp): Promise<void> {
    await this.page.locator(part).filter({ hasText: text }).waitFor({ state: "hidden" });
  }

  /** Chooses an item of the menu, and answers yes if it has a question. */
  async menu(item: string | RegExp, answer?: string): Promise<void> {
    await this.page.getByRole("button", { name: /^Menu/ }).click();
    await this.page.getByRole("dialog").getByRole("button", { name: item }).click();
    if (answer) await this.press(answer);
  }

  /** Fills in the first screen. */
  async enter(name: string, button = "Play"): Promise<void> {
    await this.page.getByLabel("Your name").fill(name);
    await this.press(button);
  }

  async say(text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Chat" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** The label of the control that has the keyboard's focus. */
  focused(): Promise<string | undefined> {
    return this.page.evaluate(() => {
      const element = document.activeElement;
      return element === document.body ? undefined : (element?.ariaLabel ?? element?.textContent);
    });
  }

  /** The mean red, green and blue of a square of pixels, from a screenshot. */
  async colourAt(place: Point, side = 1): Promise<number[]> {
    const [x, y] = (await this.onScreen(place)).map((value) => Math.round(value - side / 2));
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; ++frame) await new Promise(requestAnimationFrame);
    });
    const png = await this.page.screenshot({ clip: { x, y, width: side, height: side } });
    const pixels = await this.page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const ctx = new OffscreenCanvas(image.width, image.height).getContext("2d");
        ctx?.drawImage(image, 0, 0);
        return [...(ctx?.getImageData(0, 0, image.width, image.height).data ?? [])];
      },
      [...png],
    );
    return [0, 1, 2].map(
      (channel) =>
        pixels.reduce((sum, value, index) => (index % 4 === channel ? sum + value : sum), 0) /
        side ** 2,
    );
  }
}
