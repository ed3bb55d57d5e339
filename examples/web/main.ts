// Joins the server in ?server=URL and draws its match with three.js. A click sends your units there.
import * as THREE from "three";
import { Client, type Match } from "tickmarch";

const PLAYER_COLOURS = [0x3399ff, 0xff4433, 0xffdd33, 0xcc66ff].map((hex) => new THREE.Color(hex));
const GROUND_COLOURS: Partial<Record<string, number>> = { ".": 0x4a7a3a, W: 0x28507a, H: 0x8a8a50 };

const server = new URLSearchParams(location.search).get("server") ?? "http://localhost:8080/";
const status = document.getElementsByTagName("p")[0];
const say = (text: string) => (status.textContent = text);

// With the ticket, a reloaded page takes its seat back.
const client = new Client(server, {
  name: "three.js",
  ticket: sessionStorage.getItem("ticket") ?? "",
});
client.on("joined", () => {
  sessionStorage.setItem("ticket", client.ticket);
  say("Waiting for the match…");
  client.request({ kind: "ready" });
});
client.on("synced", (match) => {
  buildGround(match);
  say(`You are player ${client.player}. Click to move.`);
});
client.on("terrainChanged", () => client.match && buildGround(client.match));
client.on("notice", ({ name, units }) => say(`${name}: ${units.length} units`));
client.on("interrupted", () => say("Reconnecting…"));
client.on("left", ({ reason }) => {
  sessionStorage.removeItem("ticket");
  say(`Left: ${reason}`);
});

// The map's x and y are the scene's x and z.
const renderer = new THREE.WebGLRenderer();
const camera = new THREE.PerspectiveCamera(45, 1, 1, 20_000);
const ground = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.MeshBasicMaterial());
const makeCrowd = (room: number) =>
  new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial(), room);
let crowd = makeCrowd(0);
const scene = new THREE.Scene().add(ground, new THREE.HemisphereLight(0xffffff, 0x202020, 3));
document.body.append(renderer.domElement);

function buildGround({ width, height }: Match): void {
  const pixels = new DataView(new ArrayBuffer(4 * width * height));
  client.terrain.forEach((cell, index) => {
    pixels.setUint32(
      4 * index,
      (GROUND_COLOURS[String.fromCharCode(cell)] ?? 0x2a3028) * 256 + 255,
    );
  });
  ground.material.map?.dispose();
  ground.material.map = new THREE.DataTexture(new Uint8Array(pixels.buffer), width, height);
  Object.assign(ground.material.map, { colorSpace: THREE.SRGBColorSpace, flipY: true });
  ground.material.map.needsUpdate = ground.material.needsUpdate = true;
  ground.rotation.x = -Math.PI / 2;
  ground.scale.set(width, height, 1);
  ground.position.set(width / 2, 0, height / 2);
  const side = Math.max(width, height);
  camera.position.set(width / 2, 1.2 * side, height / 2 + 0.8 * side);
  camera.lookAt(ground.position);
}

function drawUnits({ unitTypes }: Match): void {
  const units = client.smoothUnits();
  if (units.count > crowd.instanceMatrix.count) {
    crowd.removeFromParent().dispose();
    scene.add((crowd = makeCrowd(2 * units.count)));
    crowd.frustumCulled = false;
  }
  const matrix = new THREE.Matrix4(),
    scale = new THREE.Vector3();
  for (let i = 0; i < units.count; ++i) {
    const { size, sizeY, radius } = unitTypes[units.type[i]];
    scale.set(size || 2 * radius, 1, sizeY || 2 * radius);
    if (client.unitStatus(units.id[i])?.stowed) scale.setScalar(0);
    matrix.makeRotationY(size > 0 ? 0 : -units.facing[i]).scale(scale);
    matrix.setPosition(units.x[i], units.height[i] + 0.5, units.y[i]);
    crowd.setMatrixAt(i, matrix);
    crowd.setColorAt(i, PLAYER_COLOURS[(units.player[i] - 1) % PLAYER_COLOURS.length]);
  }
  crowd.count = units.count;
  crowd.instanceMatrix.needsUpdate = true;
  if (crowd.instanceColor) crowd.instanceColor.needsUpdate = true;
}

async function moveTo({ clientX, clientY }: MouseEvent): Promise<void> {
  const ray = new THREE.Raycaster();
  const pointer = new THREE.Vector2(
    (2 * clientX) / innerWidth - 1,
    1 - (2 * clientY) / innerHeight,
  );
  ray.setFromCamera(pointer, camera);
  const place = ray.intersectObject(ground).at(0)?.point;
  if (!place) return;
  const { id, player, type } = client.units();
  const walks = (i: number) => client.match?.unitTypes[type[i]].size === 0;
  const units = id.filter((_, i) => player[i] === client.player && walks(i));
  const verdict = await client.order({ kind: "move", units, to: { x: place.x, y: place.z } });
  say(verdict.outcome === "rejected" ? verdict.reason : `Moving ${units.length} units`);
}

function fitWindow(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

addEventListener("click", (event) => void moveTo(event));
addEventListener("resize", fitWindow);
fitWindow();
renderer.setAnimationLoop(() => {
  if (client.synced && client.match) drawUnits(client.match);
  renderer.render(scene, camera);
});
