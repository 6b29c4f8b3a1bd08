import type { nothing, TemplateResult } from 'lit-html';
import type { Scenario } from '../sim/model/scenario.ts';
import type { Change } from '../sim/node/viewer/host.ts';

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
  onHostChange?(change: Change): void;
}

export interface Opening {
  readonly step?: number;
  /** The host's file that it came from, which is followed as it changes. */
  readonly file?: string;
  /** Takes the place of the current entry in the browser's history. */
  readonly replace?: boolean;
}

/** What a page may ask of the application. */
export interface App {
  /** If the scenario cannot be opened, says why and leaves the page as it is. */
  open(scenario: Scenario, opening?: Opening): Promise<boolean>;
  run(model: string, params?: Record<string, unknown>): void;
  /** Sets the address, without a new entry in the history. */
  locate(fragment: string): void;
  drawHeader(): void;
}
