// Draws the terrain from an LRU cache of tiles. Tiles are painted for the current zoom as they come
// into view, within a time budget for each frame.
import type { Camera } from "../input/camera.ts";
import type { Terrain } from "../model/terrain.ts";
import { type Painter, Bitmap } from "./painter.ts";
import { groundColour, paintTerrain } from "./terrain_art.ts";

const TILE_PIXELS = 512;
const SPARE_TILES = 48;
const PAINT_MS_PER_FRAME = 8;

const PIXELS = Uint32Array.from({ length: 256 }, (_, ground) => {
  const rgb = parseInt(groundColour(ground).slice(1), 16);
  return 0xff000000 | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
});

interface Tile {
  bitmap: Bitmap;
  left: number;
  top: number;
  side: number;
  stale: boolean;
}

export class TerrainLayer {
  /** One pixel per cell. The minimap shows it, and it stands in for unpainted tiles. */
  overview = new Bitmap(1, 1);
  private terrain: Terrain | undefined;
  /** The least recently used first. */
  private readonly tiles = new Map<string, Tile>();

  constructor(private readonly painter: Painter) {}

  draw(terrain: Terrain, camera: Camera, ratio: number): void {
    if (terrain !== this.terrain) this.apply(terrain);
    const scale = Math.min(64, 2 ** Math.ceil(Math.log2(camera.zoom * ratio) - 0.25));
    const shown = scale >= 4 ? this.tilesInView(terrain, camera, scale) : [undefined];
    const place = (bitmap: Bitmap, left: number, top: number, side: number, pixels: number) => {
      const across = Math.min(side, terrain.width - left),
        down = Math.min(side, terrain.height - top);
      // Whole pixels leave no seams.
      const snap = (value: number) => Math.round(value * ratio) / ratio;
      const x0 = snap(camera.screenX(left)),
        x1 = snap(camera.screenX(left + across));
      const y0 = snap(camera.screenY(top)),
        y1 = snap(camera.screenY(top + down));
      this.painter.draw(
        { bitmap, x: 0, y: 0, width: across * pixels, height: down * pixels },
        (x0 + x1) / 2,
        (y0 + y1) / 2,
        x1 - x0,
        y1 - y0,
      );
    };
    if (shown.includes(undefined)) place(this.overview, 0, 0, Infinity, 1);
    for (const tile of shown) if (tile) place(tile.bitmap, tile.left, tile.top, tile.side, scale);
    for (const [key, tile] of this.tiles) {
      if (this.tiles.size <= shown.length + SPARE_TILES) break;
      this.painter.forget(tile.bitmap);
      this.tiles.delete(key);
    }
  }

  private tilesInView(terrain: Terrain, camera: Camera, scale: number): (Tile | undefined)[] {
    const side = TILE_PIXELS / scale,
      view = camera.view();
    const first = (value: number) => Math.max(0, Math.floor(value / side) * side);
    const deadline = performance.now() + PAINT_MS_PER_FRAME;
    const shown = [];
    for (let top = first(view.top); top < Math.min(view.bottom, terrain.height); top += side) {
      for (let left = first(view.left); left < Math.min(view.right, terrain.width); left += side) {
        const key = `${scale} ${left} ${top}`;
        let tile = this.tiles.get(key);
        if ((!tile || tile.stale) && performance.now() < deadline) {
          tile ??= { bitmap: new Bitmap(TILE_PIXELS, TILE_PIXELS), left, top, side, stale: true };
          paintTerrain(tile.bitmap.ctx, terrain, tile, scale);
          ++tile.bitmap.version;
          tile.stale = false;
        }
        this.tiles.delete(key);
        if (tile) this.tiles.set(key, tile);
        shown.push(tile);
      }
    }
    return shown;
  }

  private apply(terrain: Terrain): void {
    const { width, height, cells } = terrain;
    const changed = terrain.changesFrom(this.terrain);
    this.terrain = terrain;
    for (const tile of this.tiles.values()) {
      tile.stale ||=
        tile.left - 2 < changed.right &&
        tile.left + tile.side + 2 > changed.left &&
        tile.top - 2 < changed.bottom &&
        tile.top + tile.side + 2 > changed.top;
    }
    const image = new ImageData(width, height),
      pixels = new Uint32Array(image.data.buffer);
    for (let cell = 0; cell < cells.length; ++cell) pixels[cell] = PIXELS[cells[cell]];
    this.painter.forget(this.overview);
    this.overview = new Bitmap(width, height);
    this.overview.ctx.putImageData(image, 0, 0);
  }
}
