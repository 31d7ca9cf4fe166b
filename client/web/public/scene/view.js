// The camera, the light and the sky. A frame is drawn only when something has changed.
import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  OrbitControls,
  PerspectiveCamera,
  Raycaster,
  Scene,
  SphereGeometry,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "../vendor/three.js";
import { UP } from "./frames.js";

/** @import { Rover } from "./rover.js" */
/** @import { World } from "./world.js" */

const HORIZON = new Color(0x9a8370);
const ZENITH = new Color(0x161c2a);
const TO_SUN = new Vector3(-0.62, 0.58, 0.5).normalize(); // Low, so that relief shows.

export class View {
  camera = new PerspectiveCamera(42);
  shows = { forces: true, particles: true };
  #canvas;
  #renderer;
  #controls;
  #scene = new Scene();
  #fog = new Fog(HORIZON);
  #sun = new DirectionalLight(0xfff2e0, 3.1);
  #sky = sky();
  #redrawPending = false;
  /** @type {World | undefined} */
  #world;
  /** @type {Rover | undefined} */
  #followed;
  #lastPosition = new Vector3(); // The followed rover's position in the last frame.

  /**
   * Throws where the browser has no WebGL.
   * @param {HTMLCanvasElement} canvas
   */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.camera.up.copy(UP);
    this.camera.position.set(-4, -4, 1);
    this.#controls = new OrbitControls(this.camera, canvas);
    this.#controls.maxPolarAngle = 0.55 * Math.PI;
    this.#controls.addEventListener("change", () => this.redraw());
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(innerWidth * devicePixelRatio > 1000 ? 2048 : 1024);
    this.#sun.shadow.radius = 2;
    const ambient = new HemisphereLight(0xc4cdea, 0xc89868, 1.25);
    ambient.position.copy(UP);
    // A horizontal fill light separates the rover's shaded faces without lighting flat ground.
    const fill = new DirectionalLight(0xdfe6ff, 1.1);
    fill.position.set(0.25, -1, 0);
    this.#scene.fog = this.#fog;
    this.#scene.add(this.#sun, this.#sun.target, ambient, fill, this.#sky);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
  }

  /** @param {World | undefined} world */
  show(world) {
    this.#world = world;
    if (world) this.#scene.add(world.object);
    this.follow(world?.rovers[0]);
  }

  /**
   * Places the camera behind a rover and to its right, and then moves it with the rover.
   * @param {Rover | undefined} rover
   */
  follow(rover) {
    this.#followed = rover;
    if (rover) {
      const { position, quaternion } = rover.chassis;
      const ahead = new Vector3(1, 0, 0).applyQuaternion(quaternion);
      const offset = new Vector3(-1.6, -1.75, 0.8).applyAxisAngle(UP, Math.atan2(ahead.y, ahead.x));
      this.#lastPosition.copy(position);
      this.#controls.target.copy(position).addScaledVector(UP, -0.05 * rover.size);
      this.camera.position.copy(position).addScaledVector(offset, rover.size);
      this.#controls.minDistance = 0.3 * rover.size;
      this.#controls.maxDistance = Math.max(100 * rover.size, 2 * (this.#world?.ground?.size ?? 0));
      this.#controls.update();
    }
    this.redraw();
  }

  redraw() {
    if (this.#redrawPending) return;
    this.#redrawPending = true;
    requestAnimationFrame(() => {
      try {
        this.#draw();
      } finally {
        this.#redrawPending = false;
      }
    });
  }

  /**
   * Returns the point of the ground under the pointer.
   * @param {MouseEvent} event
   */
  pick({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#canvas;
    const ray = new Raycaster();
    ray.setFromCamera(
      new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight),
      this.camera,
    );
    return this.#world?.ground?.pick(ray);
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = clientWidth / clientHeight;
    this.#draw(); // At once, or the canvas would be blank for a frame.
  }

  #draw() {
    const { camera } = this;
    const { target } = this.#controls;
    if (this.#followed) {
      const moved = this.#followed.chassis.position.clone().sub(this.#lastPosition);
      for (const point of [this.#lastPosition, target, camera.position]) point.add(moved);
    }
    this.#controls.update();
    const distance = camera.position.distanceTo(target);
    this.#fog.near = 1.5 * distance;
    this.#fog.far = Math.max(16 * distance, 1.2 * (this.#world?.ground?.size ?? 0));
    camera.near = distance / 30;
    camera.far = this.#fog.far;
    camera.updateProjectionMatrix();
    this.#sky.position.copy(camera.position);
    this.#sky.scale.setScalar(0.95 * camera.far);
    this.#aimSun(target, 1.3 * distance);
    this.#world?.ground?.refine(camera.position);
    for (const { forces } of this.#world?.rovers ?? []) forces.object.visible = this.shows.forces;
    if (this.#world) this.#world.particles.object.visible = this.shows.particles;
    this.#renderer.render(this.#scene, camera);
  }

  /**
   * @param {Vector3} target
   * @param {number} radius The radius around the target that has shadows, in m.
   */
  #aimSun(target, radius) {
    const { position, shadow } = this.#sun;
    this.#sun.target.position.copy(target);
    position.copy(target).addScaledVector(TO_SUN, 3 * radius);
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      bottom: -radius,
      top: radius,
      near: 0,
      far: 6 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (5 * radius) / shadow.mapSize.x;
  }
}

function sky() {
  const dome = new SphereGeometry(1, 24, 96).rotateX(Math.PI / 2);
  const corners = dome.getAttribute("position");
  const colors = new BufferAttribute(new Float32Array(3 * corners.count), 3);
  for (let i = 0; i < corners.count; ++i) {
    const { r, g, b } = ZENITH.clone().lerp(HORIZON, Math.exp(-14 * Math.max(0, corners.getZ(i))));
    colors.setXYZ(i, r, g, b);
  }
  const material = new MeshBasicMaterial({
    vertexColors: true,
    side: BackSide,
    fog: false,
    depthWrite: false,
  });
  const mesh = new Mesh(dome.setAttribute("color", colors), material);
  mesh.renderOrder = 1; // After the ground, which hides most of it.
  return mesh;
}
