import { WeftError } from '../../model/errors.ts';
import type { Scenario } from '../../model/scenario.ts';

/** A model that the page lacks, or lacks a library for. */
export interface HostedModel {
  /** Its one name in the page: a built-in's name, or its path within its project. Links and downloads hold it. */
  readonly key: string;
  /** A user's model on a server: its absolute path, with `/`, and then others that lead to it through links. */
  readonly paths?: readonly string[];
  /** Changes with its code. Unknown until a page first asks for the model. */
  readonly version?: string;
  /** Without it, the page asks the server. */
  readonly code?: string;
  /** It comes with Weft. */
  readonly shipped?: boolean;
}

export interface HostedScenario {
  readonly file: string;
  readonly scenario: Scenario;
  readonly shipped?: boolean;
}

/** What `weft view` or an export hands the page. It is the page's only source of code beyond its own. */
export interface Host {
  readonly scenarios: readonly HostedScenario[];
  readonly models: readonly HostedModel[];
  /** Each problem names its file. */
  readonly unreadable: readonly { readonly file: string; readonly problem: string }[];
  readonly served: boolean;
}

/** A server's answer to a page that asks what has changed. It holds the host unless the page has this revision of it. */
export interface HostNews {
  readonly revision: string;
  readonly host?: Host;
}

/** A server's answer to a request for a model. One that does not build has a version too. */
export interface Build {
  readonly version?: string;
  readonly code?: string;
  readonly problem?: string;
}

/** The global through which a bundled model reaches the worker's own copies of these modules. */
export const SHARED_GLOBAL = 'weftModules';

export const SHARED_MODULES = ['weft-testbed', 'xstate', 'zod'] as const;

/** The part of a path that is the same from whichever folder it is written. */
function tailOf(path: string): string {
  const names: string[] = [];
  for (const name of path.split(/[/\\]/)) {
    if (name === '..') names.pop();
    else if (name !== '.' && name !== '') names.push(name);
  }
  return `/${names.join('/')}`;
}

/**
 * The host's model that a link or a dropped file means. The page cannot know the folder that its path starts from,
 * so every name in that path must agree with the end of the model's own.
 */
export function modelNamed({ models }: Host, written: string): HostedModel | undefined {
  const exact = models.find(({ key }) => key === written) ?? models.find(({ key }) => key === written.toLowerCase());
  if (exact || !written.includes('.')) return exact;
  const tail = tailOf(written);
  // An export has one model, and knows only its file's name.
  const fits = ({ key, paths }: HostedModel): boolean =>
    paths ? paths.some((path) => tailOf(path).endsWith(tail)) : key.includes('.') && tail.endsWith(tailOf(key));
  const fitting = models.filter(fits);
  const own = fitting.filter(({ shipped }) => !shipped);
  const [first, ...others] = own.length > 0 ? own : fitting;
  if (others.length === 0) return first;
  const keys = [first, ...others].map(({ key }) => key).join(' or ');
  throw new WeftError(`The model "${written}" could be ${keys}. To settle it, run: npx weft view SCENARIO`);
}
