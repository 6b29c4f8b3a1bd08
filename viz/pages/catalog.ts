import { parseScenario } from '../../sim/trace/parse.ts';
import type { Scenario } from '../../sim/trace/scenario.ts';

export interface Entry {
  readonly file: string;
  readonly scenario: Scenario;
}

/** The most telling scenarios, which the gallery shows first. */
export const FEATURED = ['scenarios/marks/reanchor-straggler.json'];

const texts = import.meta.glob<string>('../../scenarios/**/*.json', { eager: true, query: '?raw', import: 'default' });

export function shippedScenarios(): Entry[] {
  return Object.entries(texts).map(([path, text]) => {
    const file = path.slice('../../'.length);
    return { file, scenario: parseScenario(text, file) };
  });
}
