// A result that was found at another time or in another place counts only if it rests on the same code and data.
// The fingerprint is the list of all that has been loaded and read for a job, each with a digest of its bytes: Weft
// itself, the model's modules and packages, files, folders and environment variables. `observe.ts` makes the list while
// the code runs. This file names its entries alike on every machine, and compares two lists.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WeftError } from '../../model/errors.ts';
import { currentDigest, isPath, type Kind, UNKNOWABLE } from './inputs.ts';
import { type Observation, observed, unobserved } from './observe.ts';

/** Digests by name. A name is a kind, what the rest is relative to (`weft`, `model` or `given`), and the rest. */
export type Inputs = Readonly<Record<string, string>>;

/** Where Weft and its packages are installed. */
const WEFT_ROOTS = [
  resolve(fileURLToPath(import.meta.url), '../../../..'),
  ...(createRequire(import.meta.url).resolve.paths('package') ?? []),
];

const WORDING: Record<Kind, string> = {
  file: 'the file',
  entry: 'the existence of',
  folder: 'the list of files in',
  tree: 'the list of files under',
  variable: 'the environment variable',
  environment: 'the list of environment variables',
  cwd: 'the working directory',
  call: 'what the model gets from',
};

export class Fingerprint {
  private readonly modelPath: string;
  private readonly loading: readonly Observation[];
  private readonly all = new Map<string, string>();
  private observationsTaken = 0;

  /** Make it once the model is loaded and prepared. `before` counts the observations that were made before that began. */
  constructor(modelPath: string, before = 0) {
    this.modelPath = realpathSync(modelPath);
    this.loading = observed().slice(before);
  }

  /** What loading the model took. Another load that did without one of these has found other files. */
  get loaded(): Inputs {
    return Object.fromEntries(this.named(this.loading));
  }

  /** All that this thread has read so far, with all that has been merged in. */
  get inputs(): Inputs {
    this.merge({});
    return Object.fromEntries(this.all);
  }

  /** Adds what was read for the same job elsewhere. */
  merge(inputs: Inputs): void {
    const fresh = observed().slice(this.observationsTaken);
    this.observationsTaken += fresh.length;
    for (const [name, digest] of [...this.named(fresh), ...Object.entries(inputs)]) {
      if ((this.all.get(name) ?? digest) !== digest) {
        const message = `Since the job began, ${this.describe(name)} has changed. Start it again.`;
        throw new WeftError(message, { code: 'other-inputs' });
      }
      this.all.set(name, digest);
    }
  }

  /** Refuses a model whose results could never be matched with their inputs. */
  requireComparable(flag: string): void {
    const cause = this.difference(this.inputs);
    if (!cause) return;
    throw new WeftError(`${flag} cannot be used, as ${cause}. Put that into a file, and have the model read it.`);
  }

  /** Why a result that rests on `theirs` may not be the one that would be found here and now, if so. */
  difference(theirs: Inputs): string | undefined {
    const own = this.inputs;
    const names = [...Object.keys(this.loaded), ...Object.keys(theirs)];
    const unknowable = names.find((name) => (own[name] ?? theirs[name]) === UNKNOWABLE);
    if (unknowable) return `${this.describe(unknowable)} cannot be read a second time`;
    const other = names.find(
      (name) => theirs[name] !== (own[name] ?? unobserved(() => currentDigest(...this.subjectOf(name)))),
    );
    return other && `${this.describe(other)} differs`;
  }

  describe(name: string): string {
    const [kind, subject] = this.subjectOf(name);
    return `${WORDING[kind]} ${kind === 'cwd' ? '' : subject}`.trim();
  }

  private named(observations: readonly Observation[]): [name: string, digest: string][] {
    return unobserved(() => observations.map(({ kind, subject, digest }) => [this.nameOf(kind, subject), digest]));
  }

  private nameOf(kind: Kind, subject: string): string {
    if (!isPath(kind) || !isAbsolute(subject)) return `${kind} given ${subject}`;
    const path = resolve(subject);
    const nameFrom = (base: string, root: string): string =>
      `${kind} ${base} ${relative(root, path).replaceAll(sep, '/')}`;
    // Two roots may hold a package of the same name, and only the first goes by it.
    const installed = WEFT_ROOTS.filter((root) => path.startsWith(root + sep))
      .map((root) => nameFrom('weft', root))
      .findLast((name) => this.subjectOf(name)[1] === path);
    // A path such as /etc/hosts stays where it is when the model moves.
    const isApart = path.split(sep)[1] !== this.modelPath.split(sep)[1];
    return installed ?? (isApart ? `${kind} given ${path}` : nameFrom('model', this.modelPath));
  }

  private subjectOf(name: string): [Kind, string] {
    const [kind, base, ...words] = name.split(' ');
    const rest = words.join(' ');
    if (base === 'given') return [kind as Kind, rest];
    const places = (base === 'weft' ? WEFT_ROOTS : [this.modelPath]).map((root) => join(root, rest));
    return [kind as Kind, places.find((place) => existsSync(place)) ?? places[0]];
  }
}
