import type { Scenario } from '../../model/scenario.ts';

/** What `weft view` or an export hands the page. It is the page's only source of code beyond its own. */
export interface Host {
  readonly scenarios: readonly { readonly file: string; readonly scenario: Scenario }[];
  /**
   * The models that the page lacks, or lacks a library for, by the name that scenarios give them.
   * Without `code`, the page asks the server.
   */
  readonly models: readonly { readonly key: string; readonly code?: string }[];
  readonly served: boolean;
}

/** An event of the server's `changes` stream. */
export interface Change {
  readonly host: Host;
  readonly model?: string;
  readonly file?: string;
  readonly problem?: string;
}

/** The global through which a bundled model reaches the worker's own copies of these modules. */
export const SHARED_GLOBAL = 'weftModules';

export const SHARED_MODULES = ['weft-testbed', 'xstate', 'zod'] as const;
