import type { Match } from "../model/wire.ts";
import { Bitmap } from "./painter.ts";

const UNEXPLORED = 176,
  UNSEEN = 125; // of 255

/** The fog of war, at one pixel per `fogStride` cells. Scaling it up softens its edge. */
export class Fog {
  readonly bitmap: Bitmap;
  shown = false;
  private readonly image: ImageData;
  private readonly explored: Uint8Array;
  private readonly shade: Uint8Array;
  private bits: Uint8Array = new Uint8Array();

  /** A spectator may join late or seek, and so never `remembers` what a team has explored. */
  constructor(match: Match, remembers: boolean) {
    const width = Math.ceil(match.width / match.fogStride);
    const height = Math.ceil(match.height / match.fogStride);
    this.bitmap = new Bitmap(width, height);
    this.image = new ImageData(width, height);
    new Uint32Array(this.image.data.buffer).fill(0x00140c08);
    this.explored = new Uint8Array(width * height).fill(remembers ? 0 : 1);
    this.shade = new Uint8Array(width * height);
  }

  /** The lengths of the runs of unexplored and of explored pixels, in turn. */
  exploredRuns(): number[] {
    const runs = [0];
    for (const explored of this.explored) {
      if (explored === runs.length % 2) runs.push(0);
      ++runs[runs.length - 1];
    }
    return runs;
  }

  addExplored(runs: number[]): void {
    let at = 0;
    runs.forEach((length, index) => {
      if (index % 2 === 1) this.explored.fill(1, at, at + length);
      at += length;
    });
    this.apply(this.bits);
  }

  apply(bits: Uint8Array): void {
    this.bits = bits;
    this.shown = bits.length > 0;
    if (!this.shown) return;
    const { shade, explored } = this,
      { width, height, data } = this.image;
    for (let cell = 0; cell < shade.length; ++cell) {
      const seen = (bits[cell >> 3] >> (cell & 7)) & 1;
      explored[cell] |= seen;
      shade[cell] = seen ? 0 : explored[cell] ? UNSEEN : UNEXPLORED;
    }
    for (let y = 0, cell = 0; y < height; ++y) {
      const up = y > 0 ? width : 0,
        down = y < height - 1 ? width : 0;
      for (let x = 0; x < width; ++x, ++cell) {
        const beside = shade[x > 0 ? cell - 1 : cell] + shade[x < width - 1 ? cell + 1 : cell];
        data[cell * 4 + 3] = (shade[cell] * 2 + beside + shade[cell - up] + shade[cell + down]) / 6;
      }
    }
    this.bitmap.ctx.putImageData(this.image, 0, 0);
    ++this.bitmap.version;
  }
}
