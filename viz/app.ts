import type { nothing, TemplateResult } from 'lit-html';
import type { Scenario } from '../sim/viewer.ts';

export interface Page {
  readonly name: 'gallery' | 'run' | 'story';
  readonly title: string;
  readonly element: HTMLElement;
  /** Its own controls in the header. */
  tools?(): TemplateResult | typeof nothing;
  /** Called once it is in the document. */
  enter?(): void;
  leave?(): void;
  onKey?(event: KeyboardEvent): void;
  /** Compares what it shows with what the host has now. Called on entering too, as a page hears nothing while away. */
  catchUp?(): void;
}

/** A run to which Undo goes back. */
export interface Earlier {
  readonly scenario: Scenario;
  readonly step: number;
}

/** What a story has beside its scenario. The browser's history keeps it, so that a reload or Back loses nothing. */
export interface Visit {
  readonly step?: number;
  /** The host's file that it came from, which is followed as it changes. */
  readonly file?: string;
  readonly earlier?: readonly Earlier[];
  readonly tab?: string;
  readonly exploring?: boolean;
  /** Only if the address cannot hold it. */
  readonly scenario?: Scenario;
}

export interface Opening extends Visit {
  /** Takes the place of the current entry in the browser's history. */
  readonly replace?: boolean;
}

/** What a page may ask of the application. */
export interface App {
  /** If the scenario cannot be opened, says why, leaves the page as it is, and resolves to the message. */
  open(scenario: Scenario, opening?: Opening): Promise<string | undefined>;
  /** Gives up the scenario that is being opened, if there is one. */
  abandonOpening(): void;
  /** Goes to the Run page, with what this scenario asks. */
  run(scenario: Scenario): void;
  /** Sets the address, without a new entry in the history. */
  locate(fragment: string, visit?: Visit): void;
  drawHeader(): void;
}
