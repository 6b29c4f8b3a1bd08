import { Arbitrary, type Random, Stream, Value } from 'fast-check';
import type { AnyModel } from '../../model/model.ts';
import type { Scenario } from '../../model/scenario.ts';
import { Candidates, type Cursor } from './candidates.ts';

/** Schedules of one model, as scenarios. Every shrink candidate replays, step for step. */
export class ScheduleArbitrary extends Arbitrary<Scenario> {
  private readonly model: AnyModel;
  private readonly draw: (random: Random) => Scenario;
  private readonly candidates: Candidates;

  constructor(model: AnyModel, draw: (random: Random) => Scenario) {
    super();
    this.model = model;
    this.draw = draw;
    this.candidates = new Candidates(model);
  }

  generate(random: Random): Value<Scenario> {
    return new Value(this.draw(random), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Scenario {
    const scenario = value as Scenario | null | undefined;
    return scenario?.model === this.model.name && Array.isArray(scenario.steps);
  }

  shrink(scenario: Scenario, cursor: unknown): Stream<Value<Scenario>> {
    return new Stream(this.candidates.of(scenario, cursor as Cursor | undefined)).flatMap((candidate) =>
      candidate ? Stream.of(new Value(candidate.scenario, candidate.cursor)) : Stream.nil(),
    );
  }
}
