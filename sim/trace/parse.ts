import stringify from 'json-stringify-pretty-compact';
import { z } from 'zod';
import { toJson } from '../kernel/codec.ts';
import { messageOf, WeftError } from '../model/errors.ts';
import { InputError, isRecord, respell, validate } from '../model/input.ts';
import { LIMITS } from '../model/limits.ts';
import { escapeJson } from '../model/printable.ts';
import { SCENARIO_FORMAT, type Scenario, type Step } from '../model/scenario.ts';
import { parseJson, placeOf } from './json.ts';

const data = z.record(z.string(), z.unknown());

export const stepSchema = z.object({ actor: z.string(), do: z.string(), with: data.optional() });

const scenarioSchema = z.object({
  format: z.int().min(1).optional(),
  model: z.string().min(1).max(4096),
  title: z.string().optional(),
  description: z.string().optional(),
  params: data.optional(),
  steps: z.array(stepSchema).optional(),
  loop: z.int().min(0).optional(),
  judge: z.array(z.string()).optional(),
  expect: z
    .object({
      violates: z.string().nullable().optional(),
      fixed: z.array(z.string()).min(1).optional(),
      follows: z.int().min(1).optional(),
      final: z.unknown().optional(),
      refused: z.string().optional(),
    })
    .optional(),
});

export function validateStep(value: unknown): Step {
  if (!isRecord(value)) throw new InputError([], 'A step is an object with an "actor" and a "do".');
  return validate(stepSchema, respell(stepSchema, toJson(value, true), 'key'));
}

/** Checks the shape of a scenario. It keeps its format until `migrate` is given it with its model. */
export function validateScenario(value: unknown): Scenario {
  if (!isRecord(value)) throw new InputError([], 'A scenario is an object with at least a "model".');
  // First, because a newer format may have keys that this one lacks.
  if (typeof value.format === 'number' && value.format > SCENARIO_FORMAT) {
    throw new InputError(
      ['format'],
      `This is format ${value.format}, and this Weft reads up to ${SCENARIO_FORMAT}: upgrade weft-testbed.`,
    );
  }
  if (Array.isArray(value.steps) && value.steps.length > LIMITS.steps) {
    throw new InputError(['steps'], `${value.steps.length} steps are more than the limit of ${LIMITS.steps}.`);
  }
  if ('verdict' in value) throw new InputError([], 'This is a report. The scenario is its "counterexample" field.');
  const scenario = validate(scenarioSchema, respell(scenarioSchema, value, 'key'));
  if (scenario.loop !== undefined && scenario.loop > (scenario.steps?.length ?? -1)) {
    throw new InputError(['loop'], 'A loop needs "steps", and cannot start past their end.');
  }
  const { fixed, follows, violates, final, refused } = scenario.expect ?? {};
  if (fixed && (!scenario.steps || violates || final !== undefined || refused !== undefined)) {
    throw new InputError(['expect', 'fixed'], 'It needs "steps", and goes with no "violates", "final" or "refused".');
  }
  if (follows !== undefined && !fixed) throw new InputError(['expect', 'follows'], 'It goes with "fixed".');
  return scenario;
}

/** `source` names the text in messages. */
export function parseScenario(text: string, source: string): Scenario {
  const value = parseJson(text, source);
  try {
    return validateScenario(value);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new WeftError(`${placeOf(text, source, error.path)}: ${error.message}`);
  }
}

/** The text of a scenario file: keys in a fixed order, and a step a line wherever it fits. */
export function formatScenario(scenario: Scenario): string {
  const { format = SCENARIO_FORMAT, model, title, description, params, steps, loop, judge, expect } = scenario;
  const ordered = { format, model, title, description, params, steps, loop, judge, expect };
  return `${escapeJson(stringify(ordered, { maxLength: 160 }))}\n`;
}

/** As `formatScenario`. A run can outgrow the limits on what Weft reads, and a file that it would refuse is no use. */
export function formatForSaving(scenario: Scenario): string {
  const text = formatScenario(scenario);
  try {
    if (new Blob([text]).size > LIMITS.fileBytes) {
      throw new WeftError(`Larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
    }
    parseScenario(text, 'scenario');
    return text;
  } catch (error) {
    const cause = messageOf(error).replace(/^scenario[:\d]* /, '');
    throw new WeftError(`Weft could not read this scenario back: ${cause}`, { cause: error });
  }
}
