import { askProgram, post, Refusal, ReplaySource } from "./bridge_client.ts";
import { type OnRefusal, Player } from "./live/player.ts";
import type { LiveSource } from "./live/live_source.ts";
import type { Program } from "./wire.ts";

export type Source = LiveSource | ReplaySource;

/** Finds out which program serves the page, and so whether the viewer plays or sees a replay. */
export class Backend {
  /** Undefined in a replay. */
  player: Player | undefined;
  private replay: ReplaySource | undefined;
  private program: Program | undefined;

  constructor(private readonly onRefusal: OnRefusal) {}

  /** Whether it is a server, which other people can reach too. */
  get isPublic(): boolean {
    return this.program?.kind === "server";
  }

  /** Undefined while the first screen shows. It throws if the program has stopped. */
  async source(): Promise<Source | undefined> {
    if (!this.program) this.start(await askProgram());
    // A relay that has ended would otherwise look like a lost connection.
    else if (this.program.kind === "relay" && this.player?.source?.client.state !== "joined")
      await askProgram();
    return this.replay ?? this.player?.source;
  }

  quit(): void {
    this.player?.leave();
    if (this.replay && this.program?.kind !== "replay") {
      // It was opened from a result screen, whose tab may still be in use.
      window.close();
      if (this.isPublic) location.assign(".");
    } else if (!this.isPublic) {
      post("quit", {}).catch((error: unknown) => {
        if (error instanceof Refusal) this.onRefusal(error.message);
      });
    }
  }

  private start(program: Program): void {
    const id = new URLSearchParams(location.search).get("replay");
    this.program = program;
    if (program.kind === "replay") this.replay = new ReplaySource(null);
    else if (id !== null) this.replay = new ReplaySource(id);
    else this.player = new Player(program, this.onRefusal);
  }
}
