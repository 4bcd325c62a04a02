// Plays a .glb or .fbx file in three.js, and prints what is seen as JSON.
// Usage: node play.js FILE REQUESTS, where each request is {clip, times, stride}.
// A .glb file also goes through the Khronos validator.

import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Texture, TextureLoader, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// Node cannot decode pictures, and the movement needs none.
globalThis.self = globalThis.window = globalThis;
TextureLoader.prototype.load = () => new Texture();
const noPictures = () => ({ name: "no pictures", loadTexture: async () => new Texture() });

async function load(path) {
  const bytes = new Uint8Array(readFileSync(path));
  if (path.endsWith(".fbx")) {
    const scene = new FBXLoader().parse(bytes.buffer, "");
    return { scene, clips: scene.animations, issues: [] };
  }
  const report = await validator.validateBytes(bytes, { maxIssues: 0 });
  const gltf = await new GLTFLoader().register(noPictures).parseAsync(bytes.buffer, "");
  // The severities are 0 for an error and 1 for a warning. The others are hints.
  const issues = report.issues.messages.filter((each) => each.severity < 2);
  return { scene: gltf.scene, clips: gltf.animations, issues };
}

function seen(scene, stride) {
  scene.updateMatrixWorld(true);
  const bones = {};
  const vertices = [];
  scene.traverse((node) => {
    if (node.isBone) bones[node.name] ??= [...node.matrixWorld.elements];
    if (!node.isMesh || !stride) return;
    for (let index = 0; index < node.geometry.attributes.position.count; index += stride) {
      vertices.push(node.localToWorld(node.getVertexPosition(index, new Vector3())).toArray());
    }
  });
  return { bones, vertices };
}

function play(scene, clip, times, stride) {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  const frames = times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    return seen(scene, stride);
  });
  mixer.stopAllAction();
  return frames;
}

const [path, requests] = process.argv.slice(2);
const { scene, clips, issues } = await load(path);
const parents = {};
scene.traverse((node) => {
  if (node.isBone) parents[node.name] ??= node.parent.isBone ? node.parent.name : null;
});
const result = {
  issues,
  parents,
  tops: scene.children.map((node) => [node.name, [...node.matrix.elements]]),
  clips: clips.map((clip) => ({
    name: clip.name,
    start: Math.min(...clip.tracks.map((track) => track.times[0])),
    duration: clip.duration,
  })),
  played: JSON.parse(requests).map(({ clip, times, stride }) =>
    play(scene, clips[clip], times, stride),
  ),
};
process.stdout.write(JSON.stringify(result));
