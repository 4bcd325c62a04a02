// The room in which the figures are seen, and a camera that goes with them.

import * as THREE from "three";

const WALL = 0xf6f5f2;
const BOARDS = 0xe6d8c0;
const JOINTS = 0xcfbfa4;
const FIELD = 26; // Degrees, from the picture's top to its bottom.
const MARGIN = 1.3; // Round the dancers' joints, for their flesh and for the words.
const PATH_RATE = 4; // Samples of the camera's path in a second,
const MOST_PATH_SAMPLES = 600;
const PATH_REACH = 4; // and how many on either side it is smoothed over.
const FADED = 0.18; // The opacity of the dancers who are not picked.
const LIGHT = new THREE.Vector3(0.25, 1, 0.35).normalize();

export class Studio {
  azimuth = 0; // Degrees round from the audience, toward the dancer's left.
  elevation = 10;
  zoom = 1;

  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.camera = new THREE.PerspectiveCamera(FIELD);
    this.sun = new THREE.DirectionalLight(0xffffff, 1.1);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(1024, 1024);
    this.sun.shadow.radius = 4;
    this.lamp = new THREE.DirectionalLight(0xffffff, 1.2);
    this.floor = new THREE.Mesh(
      new THREE.CircleGeometry(200, 24).rotateX(-Math.PI / 2),
      new THREE.MeshLambertMaterial({ color: BOARDS, polygonOffset: true, polygonOffsetFactor: 2 }),
    );
    this.floor.receiveShadow = true;
    this.scene = new THREE.Scene();
    this.scene.background = new THREE.Color(WALL);
    this.scene.fog = new THREE.Fog(WALL);
    this.scene.add(this.sun, this.sun.target, this.lamp, this.lamp.target, this.floor);
    this.scene.add(new THREE.GridHelper(100, 200, JOINTS, JOINTS));
    this.scene.add(new THREE.HemisphereLight(0xffffff, 0xb8ab98, 1.6));
  }

  show(figures, length) {
    if (this.figures) {
      this.scene.remove(this.figures.object);
      for (const mesh of this.meshes) [mesh.geometry, mesh.material].forEach((each) => each.dispose());
    }
    Object.assign(this, { figures, length, meshes: [] });
    figures.object.traverse((node) => node.isMesh && this.meshes.push(node));
    for (const mesh of this.meshes) mesh.castShadow = true;
    this.scene.add(figures.object);
  }

  // Watches one dancer by number, or with -1 all of them.
  pick(number) {
    const { dancers, pose } = this.figures;
    const watched = dancers[number] ? [dancers[number]] : dancers;
    const others = dancers.filter((dancer) => !watched.includes(dancer));
    this.faded = new Set(others.flatMap((dancer) => dancer.meshes));

    const anchors = watched.flatMap((dancer) => dancer.anchors);
    const count = Math.min(Math.ceil(this.length * PATH_RATE), MOST_PATH_SAMPLES) + 1;
    const boxes = Array.from({ length: count }, (_, sample) => {
      pose((sample * this.length) / Math.max(count - 1, 1));
      const places = anchors.map((anchor) => anchor.getWorldPosition(new THREE.Vector3()));
      return new THREE.Box3().setFromPoints(places);
    });
    const middles = boxes.map((box) => box.getCenter(new THREE.Vector3()).setY(0));
    this.path = middles.map((_, sample) => {
      const near = middles.slice(Math.max(sample - PATH_REACH, 0), sample + PATH_REACH + 1);
      return near.reduce((sum, each) => sum.add(each), new THREE.Vector3()).divideScalar(near.length);
    });
    const seen = new THREE.Box3();
    boxes.forEach((box, sample) => seen.union(box.translate(this.path[sample].clone().negate())));
    this.height = Math.max(seen.max.y, 0.1);
    this.radius = Math.max(seen.max.x, -seen.min.x, seen.max.z, -seen.min.z, 0.1);
  }

  draw(time) {
    this.figures.pose(time);
    for (const mesh of this.meshes) {
      const opacity = mesh.userData.opacity * (this.faded.has(mesh) ? FADED : 1);
      mesh.visible = opacity > 0.01;
      mesh.castShadow = opacity > 0.5;
      if (mesh.material.transparent !== opacity < 1) mesh.material.needsUpdate = true;
      Object.assign(mesh.material, { opacity, transparent: opacity < 1 });
    }
    this.#fitCanvas();
    this.#aim(time);
    this.renderer.render(this.scene, this.camera);
  }

  #fitCanvas() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const size = new THREE.Vector2(clientWidth, clientHeight).multiplyScalar(Math.min(devicePixelRatio, 2)).floor();
    if (!size.equals(this.renderer.getSize(new THREE.Vector2()))) this.renderer.setSize(size.x, size.y, false);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
  }

  #aim(time) {
    const { camera, path, sun } = this;
    const place = THREE.MathUtils.clamp(time / (this.length || 1), 0, 1) * (path.length - 1);
    const target = path[Math.floor(place)].clone().lerp(path[Math.ceil(place)], place % 1);
    target.y = 0.48 * this.height;
    const half = Math.max((MARGIN * this.height) / 2, this.radius / camera.aspect);
    const fitting = half / Math.tan(THREE.MathUtils.degToRad(FIELD / 2)) + this.radius / 2;
    const distance = fitting / this.zoom;
    const [down, round] = [90 - this.elevation, this.azimuth].map(THREE.MathUtils.degToRad);
    camera.position.setFromSphericalCoords(distance, down, round).add(target);
    camera.lookAt(target);
    Object.assign(camera, { near: distance / 20, far: distance * 20 }).updateProjectionMatrix();
    Object.assign(this.scene.fog, { near: distance + this.radius, far: distance + this.radius + 5 * half });

    const reach = this.radius + this.height;
    sun.target.position.copy(target);
    sun.position.copy(target).addScaledVector(LIGHT, 2 * reach);
    const box = { left: -reach, right: reach, bottom: -reach, top: reach, near: 0, far: 4 * reach };
    Object.assign(sun.shadow.camera, box).updateProjectionMatrix();
    this.lamp.target.position.copy(target);
    this.lamp.position.copy(camera.position);
  }
}
