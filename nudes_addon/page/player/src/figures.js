// The two kinds of figure. Each gives an object for the scene, a way to pose it, and its dancers.
// A dancer has `anchors`, whose mean is where they are, and `meshes`.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const METRES = 0.001; // In a NUDES unit.
// The first of each kind among a part's channels.
const [CENTRE, TURN, SIZE, COLOUR, OPACITY, CHANNELS] = [0, 3, 7, 10, 13, 14];

export function figuresOf(dance) {
  return dance.model ? modelOf(dance) : ellipsoidsOf(dance);
}

function ellipsoidsOf(dance) {
  const { rate, samples, parts, steps } = dance.ellipsoids;
  const values = new Int32Array(dance.figures);
  for (let index = 0; index < values.length; index++) {
    if (index % samples) values[index] += values[index - 1];
  }
  const sphere = new THREE.SphereGeometry(1, 20, 14);
  const meshes = Array.from(
    { length: parts },
    () => new THREE.Mesh(sphere, new THREE.MeshLambertMaterial()),
  );

  function pose(time) {
    const place = Math.min(Math.max(time * rate, 0), samples - 1);
    const [before, after] = [Math.floor(place), Math.ceil(place)];
    meshes.forEach((mesh, part) => {
      const read = (first, count, scale) =>
        Array.from({ length: count }, (_, channel) => {
          const row = (part * CHANNELS + first + channel) * samples;
          return scale * THREE.MathUtils.lerp(values[row + before], values[row + after], place - before);
        });
      mesh.position.fromArray(read(CENTRE, 3, METRES));
      mesh.quaternion.fromArray(read(TURN, 4, 1 / steps.turn)).normalize();
      mesh.scale.fromArray(read(SIZE, 3, METRES / steps.size)).addScalar(1e-6);
      mesh.material.color.setRGB(...read(COLOUR, 3, 1 / 255), THREE.SRGBColorSpace);
      [mesh.userData.opacity] = read(OPACITY, 1, 1 / steps.opacity);
    });
  }

  const dancers = dance.dancers.map((dancer) => {
    const own = dancer.parts.map((part) => meshes[part]);
    return { anchors: own, meshes: own };
  });
  return { object: new THREE.Group().add(...meshes), pose, dancers };
}

async function modelOf(dance) {
  // The file's bytes come in four planes, as page/model.py lays them out.
  const planes = new Uint8Array(dance.figures);
  const glb = planes.map((_, index) => planes[(index & 3) * (planes.length / 4) + (index >> 2)]);
  const { scene, animations } = await new GLTFLoader().parseAsync(glb.buffer, "");
  const mixer = new THREE.AnimationMixer(scene);
  const length = Math.max(0, ...animations.map((clip) => clip.duration));
  for (const clip of animations) mixer.clipAction(clip).play();
  const nodes = [];
  scene.traverse((node) => nodes.push(node));
  for (const mesh of nodes.filter((node) => node.isMesh)) {
    mesh.material = mesh.material.clone();
    mesh.userData.opacity = mesh.material.opacity;
    mesh.frustumCulled = false; // A skin's bounds are those of its rest pose.
  }

  const dancers = dance.model.dancers.map((name) => {
    const armature = nodes.find((node) => node.userData.name === name && !node.isMesh) ?? scene;
    const own = new Set();
    armature.traverse((node) => own.add(node));
    const isOwn = (node) => own.has(node) || own.has(node.skeleton?.bones[0]);
    return {
      anchors: [...own].filter((node) => node.isBone),
      meshes: nodes.filter((node) => node.isMesh && isOwn(node)),
    };
  });
  // The clip would start again at its very end.
  const pose = (time) => mixer.setTime(Math.max(Math.min(time + dance.model.start, length - 1e-4), 0));
  return { object: scene, pose, dancers };
}
