import { DEFAULT_CAST, type FileParams, type ProcessParams, type SnapshotsInput } from './params.ts';

interface Preset {
  description: string;
  params: SnapshotsInput;
  only?: string[];
  also?: string[];
}

/** Written an hour ago, so that no counterexample leans on equal stamps unless it says so. */
function snap(actor: string, hlc: number, more: Partial<FileParams> = {}): FileParams {
  return { name: `snap-${actor}.bin`, cutoff: { [actor]: hlc }, ageHours: 1, ...more };
}

function writer(role: ProcessParams['role'], actor: string, hlc: number): ProcessParams {
  return { role, actor, cutoff: { [actor]: hlc } };
}

const sweep: ProcessParams = { role: 'sweep' };
const aAndB = [snap('a', 1), snap('b', 2)];
const rotation = ['a', 'b', 'c'].map((actor, index) => writer('shutdown-writer', actor, index + 1));

const xyx = [
  { actor: 'x', hlc: 1 },
  { actor: 'y', hlc: 2 },
  { actor: 'x', hlc: 3 },
];

const yBehindX = [snap('x', 3), snap('y', 2, { cutoff: { x: 1, y: 2 } })];
const tied = [snap('a', 2, { cutoff: { a: 1, b: 2 } }), snap('b', 2), snap('c', 1)];
const garbageOfA: FileParams = { name: 'snap-a.bin', body: 'garbage', ageHours: 1 };

function session(actor: string, hlc: number, schema: number): ProcessParams {
  return { ...writer('session', actor, hlc), schema, runs: 2 };
}

const RFC_OWN_ACTOR = '01KZBM0TFWN8V5B2GX3GGACM9D';

/** The RFC gives names, lengths and node counts. Node counts stand in for the cutoffs, of which only the order matters. */
const RFC_LISTING: FileParams[] = [
  { name: 'snap-01KTA7C1K39RJTVK9BR3AY897M.bin', cutoff: { device: 67689 }, bytes: 13457754 },
  { name: 'snap-01KVXXX0R05044XGRR3KS5J7ET.bin', body: 'older-schema', bytes: 16060305 },
  { name: `snap-${RFC_OWN_ACTOR}.bin`, cutoff: { device: 67939 }, bytes: 13527641 },
  { name: 'snap-01KXT6HPBYHNMTTMYEDJVTES21.bin', cutoff: { device: 67689 }, bytes: 13457754 },
];

export const presets = {
  'repair-and-crashes': {
    description: 'The default cast with a repair beside it, and a crash',
    params: {
      ...DEFAULT_CAST,
      processes: [...DEFAULT_CAST.processes, { role: 'repair', actor: 'a' }],
      faults: ['crash'],
    },
  },
  'rfc-workspace': {
    description: "The RFC's four files, swept by its own actor",
    params: { files: RFC_LISTING, processes: [{ role: 'sweep', actor: RFC_OWN_ACTOR }] },
  },
  'sweep-and-publish': {
    description: 'A sweeper judges a=1 beside b=2, while a publishes 3',
    params: { files: aAndB, processes: [sweep, writer('shutdown-writer', 'a', 3)] },
  },
  'same-stamp': {
    description: 'The same, with a replacement of equal length inside one mtime tick',
    params: {
      files: [snap('a', 1, { ageHours: 0 }), snap('b', 2)],
      processes: [sweep, writer('shutdown-writer', 'a', 3)],
      ticks: 0,
    },
  },
  'same-stamp-twice': {
    description:
      'The same, with two replacements, so that the second can get the inode number of the file that was judged',
    params: {
      files: [snap('a', 1, { ageHours: 0 }), snap('b', 2)],
      processes: [sweep, { ...writer('shutdown-writer', 'a', 3), runs: 2 }],
      ticks: 0,
    },
  },
  'boot-and-publish': {
    description: 'A boot drops its own undecodable file, while its actor publishes a good one',
    params: {
      files: [garbageOfA],
      processes: [{ role: 'boot', actor: 'a' }, writer('shutdown-writer', 'a', 3)],
    },
  },
  'two-sweepers': {
    description: 'Two sweepers with no file of their own judge a=1 and b=2, while a publishes 3',
    params: { files: aAndB, processes: [sweep, sweep, writer('shutdown-writer', 'a', 3)] },
  },
  'writers-and-pull': {
    description: 'Background writers a=2 and b=3 publish and sweep beside c=1 and d=4, while a pull brings c=5',
    params: {
      files: [snap('c', 1), snap('d', 4)],
      processes: [writer('background-writer', 'a', 2), writer('background-writer', 'b', 3), writer('pull', 'c', 5)],
    },
  },
  'overlapping-writers': {
    description: 'Two background writers of one actor overlap',
    params: { files: [], processes: [writer('background-writer', 'a', 1), writer('background-writer', 'a', 2)] },
  },
  'guard-refuses': {
    description: "With the log x1, y2, x3, a sweep prunes y's file for x's, and y boots",
    params: {
      files: yBehindX,
      log: xyx,
      processes: [sweep, { role: 'boot', actor: 'y' }],
    },
  },
  'boot-outrun': {
    description: 'A boot surveys the directory, while a pull brings a better file and a sweep prunes the one it listed',
    params: { files: [snap('a', 1)], processes: [{ role: 'boot', actor: 'c' }, writer('pull', 'b', 2), sweep] },
  },
  rotation: {
    description: 'Three actors in turn write only at shutdown, so nothing sweeps',
    params: { files: [], processes: rotation },
  },
  'rotation-swept': {
    description: 'What those three left behind, and one undisturbed sweep',
    params: { files: [...aAndB, snap('c', 3)], processes: [{ role: 'sweep', actor: 'a' }] },
    also: ['settles-to-two-files'],
  },
  'co-residents': {
    description: "Actors a and b each sweep a=1, b=2 and c=9, and prune each other's file",
    params: {
      files: [...aAndB, snap('c', 9)],
      processes: [
        { role: 'sweep', actor: 'a' },
        { role: 'sweep', actor: 'b' },
      ],
    },
  },
  'sweep-and-serve': {
    description: "Another actor's sweep runs while a serves its file to a peer",
    params: { files: aAndB, processes: [sweep, { role: 'serve', actor: 'a' }] },
  },
  'weak-evidence': {
    description: 'A sweep and a doctor meet files that are newer, unreadable, unstamped, foreign or unfinished',
    params: {
      files: [
        snap('a', 1, { stamp: false }),
        snap('b', 2),
        { name: 'snap-c.bin', body: 'newer-schema' },
        { name: 'snap-d.bin', body: 'unreadable' },
        { name: 'snap-e.bin.tmp.1', body: 'garbage', ageHours: 1 },
        { name: 'notes.txt', body: 'garbage', ageHours: 48 },
      ],
      processes: [sweep, { role: 'doctor' }],
    },
  },
  containment: {
    description: 'Prunes aimed at paths outside the directory, nested in it, and through ".."',
    params: {
      files: [],
      processes: ['/elsewhere/snap-a.bin', 'nested/snap-a.bin', '../snap-a.bin'].map((path) => ({
        role: 'prune',
        path,
      })),
    },
  },
  'tied-cutoffs': {
    description: 'A sweep by an actor that is behind meets two files tied on their greatest HLC',
    params: {
      files: tied,
      processes: [{ role: 'sweep', actor: 'c' }],
    },
  },
  'publish-and-read': {
    description: 'An actor publishes while it boots and serves its file',
    params: {
      files: [snap('a', 1)],
      processes: [writer('shutdown-writer', 'a', 2), { role: 'boot', actor: 'a' }, { role: 'serve', actor: 'a' }],
    },
  },
  'boots-after-eviction': {
    description: "A sweep prunes y's file for one that the guard refuses, and y boots three times without writing",
    params: { files: yBehindX, log: xyx, processes: [sweep, { role: 'boot', actor: 'y', runs: 3 }] },
  },
  'sessions-after-eviction': {
    description: 'The same, but y writes a snapshot after each boot',
    params: {
      files: yBehindX,
      log: xyx,
      processes: [sweep, { role: 'session', actor: 'y', cutoff: { x: 3, y: 2 }, runs: 3 }],
    },
  },
  'own-file-unusable': {
    description: "An actor boots three times with garbage in its own file, beside a peer's snapshot",
    params: { files: [garbageOfA, snap('b', 2)], processes: [{ role: 'boot', actor: 'a', runs: 3 }] },
  },
  'winner-rises': {
    description: "A sweep keeps b's file over a's, b writes twice more, and d boots twice",
    params: {
      files: tied,
      processes: [
        { role: 'sweep', actor: 'c' },
        { ...writer('shutdown-writer', 'b', 3), runs: 2 },
        { role: 'boot', actor: 'd', runs: 2 },
      ],
    },
  },
  'winner-falls': {
    description: 'A sweep keeps b=3 over a=2, a slow writer of b publishes 1, and d boots',
    params: {
      files: [snap('a', 2), snap('b', 3)],
      processes: [sweep, writer('shutdown-writer', 'b', 1), { role: 'boot', actor: 'd' }],
    },
  },
  'two-builds': {
    description: 'Builds of schemas 1 and 2, each with an actor of its own, boot, write and sweep twice',
    params: {
      files: [snap('a', 1), snap('b', 2, { schema: 2 })],
      processes: [session('a', 3, 1), session('b', 4, 2)],
      ticks: 0,
    },
  },
  'two-builds-one-actor': {
    description: 'The same two builds share one actor',
    params: { files: [snap('a', 2, { schema: 2 })], processes: [session('a', 3, 1), session('a', 4, 2)], ticks: 0 },
  },
  'older-build-reads': {
    description: 'The same, but the older build only boots',
    params: {
      files: [snap('a', 2, { schema: 2 })],
      processes: [{ role: 'boot', actor: 'a', runs: 2 }, session('a', 4, 2)],
      ticks: 0,
    },
  },
  'busy-directory': {
    description: 'Beside three files, a writes and sweeps twice, while b writes twice at shutdown',
    params: {
      files: [...aAndB, snap('c', 3)],
      processes: [
        { ...writer('background-writer', 'a', 4), runs: 2 },
        { ...writer('shutdown-writer', 'b', 5), runs: 2 },
      ],
    },
    also: ['sweep-leaves-two', 'one-file-per-actor'],
  },
  'abandoned-scratch': {
    description: 'A writer may crash in either of two runs, while days pass and sweeps keep coming',
    params: {
      files: [],
      processes: [
        { ...writer('shutdown-writer', 'a', 1), runs: 2 },
        { ...sweep, runs: 'forever' },
      ],
      faults: ['crash'],
      daysPass: true,
    },
    also: ['scratch-eventually-removed'],
  },
} satisfies Record<string, Preset>;
