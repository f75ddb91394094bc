// Teachers keep lesson links, so their format is fixed. All but lesson 9's were written by release fe52cc5.
import assert from "node:assert/strict";
import { test } from "node:test";
import { COURSE } from "../../www/features/lessons/course/index.ts";
import { LessonMemory } from "../../www/features/lessons/LessonMemory.ts";
import {
  changeScene,
  formatLessonLink,
  getInitialState,
  parseLessonLink,
} from "../../www/features/lessons/link.ts";

const SITE_URL = "https://example.org/site/";

const parseLink = (link, isUserSequence) => parseLessonLink(new URL(link, SITE_URL), isUserSequence);
const formatLink = (state, base = "?lesson=1") =>
  formatLessonLink(new URL(base, SITE_URL), state).href.slice(SITE_URL.length);

const INITIAL_LINKS = [
  "?lesson=1&scene=plain&camera=vis&seed=8#band=0",
  "?lesson=2&scene=look-alike&camera=vis&seed=23#kelvin=5000&strength=1",
  "?lesson=3&scene=plain&camera=vis&seed=12#k=8",
  "?lesson=4&scene=plain&camera=vis&seed=6#text=A+round+red+object+with+a+smooth+surface.",
  "?lesson=5&scene=look-alike&camera=vis&seed=1#text=&frame=7",
  "?lesson=6&scene=morph&camera=vis&seed=16#alpha=0.7&frame=2",
  "?lesson=7&scene=look-alike&camera=vis&seed=1#text=&frame=1",
  "?lesson=8&scene=plain&camera=vis&seed=14#frame=1",
  "?lesson=9&scene=plain&camera=vis&seed=3#text=the+blue+starfish",
  "?lesson=sandbox&scene=plain&camera=vis&seed=6#target=&ground=&kelvin=5000&strength=1&noise=1&motion=1&length=40&occluder=false&frame=1",
];

const EDITED_LINKS = [
  {
    link: "?lesson=2&scene=camouflage&camera=nir&seed=41#kelvin=2600&strength=0.45&spot=97_41",
    id: "2",
    scene: { challenge: "camouflage", camera: "nir", seed: 41 },
    settings: { kelvin: 2600, strength: 0.45, spot: { x: 97, y: 41 } },
  },
  {
    link: "?lesson=5&scene=look-alike&camera=vis&seed=1#text=a+red+%26+%3Cb%3Eblue+%231+%E7%90%83&frame=12",
    id: "5",
    settings: { text: "a red & <b>blue #1 球", frame: 12 },
  },
  {
    link: "?lesson=6&scene=morph&camera=vis&seed=16#alpha=0.35&frame=21",
    id: "6",
    settings: { alpha: 0.35, frame: 21 },
  },
  {
    link: "?lesson=8&scene=plain&camera=vis&seed=14#box=10.26_20_30.5_8&frame=3",
    id: "8",
    settings: { box: { x: 10.26, y: 20, w: 30.5, h: 8 }, frame: 3 },
  },
  {
    link: "?lesson=sandbox&scene=pair&camera=rednir&seed=999999#target=red&ground=blue&kelvin=3000&strength=1.5&noise=2.5&motion=0.3&length=10&occluder=true&frame=6",
    id: "sandbox",
    scene: { challenge: "pair", camera: "rednir", seed: 999_999 },
    settings: {
      target: "red",
      ground: "blue",
      kelvin: 3000,
      strength: 1.5,
      noise: 2.5,
      motion: 0.3,
      length: 10,
      occluder: true,
      frame: 6,
    },
  },
];

/** Returns the initial state of lesson `id`, with `scene` and `settings` overriding its values. */
function createState({ id, scene, settings, isUserSequence = false }) {
  const initial = getInitialState(
    COURSE.find((lesson) => lesson.id === id),
    isUserSequence,
  );
  return { ...initial, scene: scene ?? initial.scene, settings: { ...initial.settings, ...settings } };
}

test("each lesson's initial state has the released link", () => {
  const states = COURSE.map((lesson) => getInitialState(lesson, false));
  assert.deepEqual(
    states.map((state) => formatLink(state)),
    INITIAL_LINKS,
  );
  assert.deepEqual(
    INITIAL_LINKS.map((link) => parseLink(link)),
    states,
  );
});

for (const { link, ...expected } of EDITED_LINKS)
  test(`a released link to lesson ${expected.id} restores its scene and settings, and is written the same way`, () => {
    assert.deepEqual(parseLink(link), createState(expected));
    assert.equal(formatLink(createState(expected)), link);
  });

test("formatting keeps the base URL's other parameters, and rounds coordinates to two decimals", () => {
  const state = createState({ id: "8", settings: { box: { x: 10.256, y: 20, w: 30.5, h: 8 } } });
  assert.equal(
    formatLink(state, "?device=cpu&lang=zh&lesson=1"),
    "?device=cpu&lang=zh&lesson=8&scene=plain&camera=vis&seed=14#box=10.26_20_30.5_8&frame=1",
  );
});

test("a link from a user's sequence holds no scene and no scene-specific setting", () => {
  const settings = {
    band: 3,
    spot: { x: 1, y: 2 },
    text: "secret",
    frame: 4,
    box: { x: 1, y: 2, w: 3, h: 4 },
  };
  assert.deepEqual(
    [..."12345678"].map((id) => formatLink(createState({ id, settings, isUserSequence: true }))),
    [
      "?lesson=1",
      "?lesson=2#kelvin=5000&strength=1",
      "?lesson=3#k=8",
      "?lesson=4",
      "?lesson=5",
      "?lesson=6#alpha=0.7",
      "?lesson=7",
      "?lesson=8",
    ],
  );
});

test("the sandbox never runs on a user's sequence", () => {
  assert.equal(parseLink("?lesson=3", true).isUserSequence, true);
  assert.equal(parseLink("?lesson=sandbox", true).isUserSequence, false);
});

test("a parameter that is unknown, out of range or another lesson's takes the initial value", () => {
  const cases = [
    ["1", "?lesson=__proto__&scene=constructor&camera=%3Cb%3E&seed=1e99#band=-1&spot=1_NaN&k=2&%"],
    ["2", "?lesson=2&seed=#spot=1_2_3&kelvin=10001"],
    ["8", "?lesson=8#box=1_2_3&frame=121"],
    [
      "sandbox",
      "?lesson=sandbox#length=1e9&target=%3Cscript%3E&kelvin=0&noise=Infinity&motion=&occluder=7&frame=0",
    ],
  ];
  for (const [id, link] of cases) assert.deepEqual(parseLink(link), createState({ id }), link);
});

test("numbers are rounded to their control's step, and text is cut to 200 characters", () => {
  const { scene, settings } = parseLink("?lesson=2&seed=2.5#kelvin=2649&strength=0.33");
  assert.deepEqual([scene.seed, settings.kelvin, settings.strength], [3, 2600, 0.35]);
  assert.equal(parseLink(`?lesson=4#text=${"a".repeat(201)}`).settings.text, "a".repeat(200));
});

test("a sentence survives a change of seed, and never passes from a user's sequence to a link", () => {
  const state = parseLink("?lesson=4#text=my+sentence");
  assert.equal(changeScene(state, { ...state.scene, seed: 99 }, false).settings.text, "my sentence");
  const onUserSequence = { ...state, isUserSequence: true };
  assert.doesNotMatch(formatLink(changeScene(onUserSequence, state.scene, false)), /sentence/);

  const [memory, sequence] = [new LessonMemory(), {}];
  memory.record(onUserSequence, sequence);
  assert.equal(memory.getLatestState(sequence), onUserSequence);
  for (const other of [{}, undefined]) {
    const restored = memory.getLatestState(other);
    assert.deepEqual([restored.isUserSequence, restored.settings.text === "my sentence"], [false, false]);
  }
});

test("the sandbox reopens with its scene, and an exercise with its initial state", () => {
  const memory = new LessonMemory();
  const [sandbox, exercise] = [parseLink("?lesson=sandbox&seed=7#noise=3"), parseLink("?lesson=3#k=2")];
  for (const state of [sandbox, exercise]) memory.record(state);
  assert.equal(memory.getOpeningState(sandbox.lesson, false), sandbox);
  assert.deepEqual(memory.getOpeningState(exercise.lesson, false), getInitialState(exercise.lesson, false));
});
