import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay between a browser and the test's own server, which can be cut and mended. */
export class Cable {
  private readonly sockets = new Set<Socket>();
  private isCut = false;
  private readonly server = createServer((near) => this.carry(near));

  private constructor(private readonly target: URL) {}

  static async to(url: string): Promise<Cable> {
    const cable = new Cable(new URL(url));
    await once(cable.server.listen(0, "127.0.0.1"), "listening");
    return cable;
  }

  /** The page's URL through the cable. */
  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  /** Open connections fall silent for good, as in a real outage, and new ones fail. */
  cut(): void {
    this.isCut = true;
    for (const socket of this.sockets) socket.unpipe().resume();
  }

  mend(): void {
    this.isCut = false;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private carry(near: Socket): void {
    if (this.isCut) return void near.destroy();
    const far = connect(Number(this.target.port), this.target.hostname);
    for (const socket of [near, far]) {
      this.sockets.add(socket.setNoDelay());
      socket.on("error", () => socket.destroy()).on("close", () => this.sockets.delete(socket));
    }
    near.pipe(far).pipe(near);
  }
}
