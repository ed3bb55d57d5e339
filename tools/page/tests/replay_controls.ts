// Opens a replay, and moves about in it as a user does.
import type { Harness } from "./harness.ts";
import type { Tab } from "./tab.ts";

export async function seek(tab: Tab, tick: number): Promise<void> {
  await tab.page.getByLabel("Timeline").fill(String(tick));
  await tab.page.waitForFunction((wanted) => tickmarch.scene?.game.frame.tick === wanted, tick);
}

export async function step(tab: Tab, key: "," | "."): Promise<void> {
  const shown = await tab.page.evaluate(() => tickmarch.scene?.game.frame.tick);
  await tab.page.keyboard.press(key);
  await tab.page.waitForFunction((was) => tickmarch.scene?.game.frame.tick !== was, shown);
}

export async function openPaused(harness: Harness, file: string): Promise<Tab> {
  const tab = await harness.open(["replay", "view", file]);
  await tab.press("Pause");
  await tab.page.getByRole("button", { name: "Play", exact: true }).waitFor();
  return tab;
}
