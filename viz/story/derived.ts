// The scenarios that stem from the one that is open. Each is judged on all that its parent was.
import type { Scenario, Step } from '../../sim/viewer.ts';
import { spelled } from '../text.ts';
import type { Story } from '../worker/story.ts';

function inherited({ scenario: { model, title, params, judge = [], expect }, lacking }: Story): Scenario {
  return { model, title, params, judge: [...judge, ...lacking], expect: { violates: expect?.violates } };
}

/** A scenario that is kept as fixed lists other steps than those that the model now takes. */
function scheduleOf({ scenario: { steps, loop, expect }, taken, diagram }: Story): Pick<Scenario, 'steps' | 'loop'> {
  return expect?.fixed ? { steps: taken, loop: diagram.loop } : { steps, loop };
}

/** The title of the scenario from which all the others came. */
function rootOf(title: string): string {
  const inner = /^A branch of “(.*)”$/s.exec(title) ?? /^(.*) \(with \S+ = .*\)$/s.exec(title);
  return inner ? rootOf(inner[1]) : title;
}

export function branchOf(story: Story, frame: number, step: Step): Scenario {
  const { title } = story.scenario;
  const steps = [...story.taken.slice(0, frame), step];
  return { ...inherited(story), title: title && `A branch of “${rootOf(title)}”`, steps };
}

export function variantOf(story: Story, name: string, value: unknown): Scenario {
  const { title = 'The same schedule', params } = story.scenario;
  const changed = {
    params: { ...params, [name]: value },
    title: `${rootOf(title)} (with ${name} = ${spelled(value)})`,
  };
  return { ...inherited(story), ...changed, ...scheduleOf(story) };
}

/** As much of the story as replays. */
export function playablePartOf(story: Story): Scenario {
  return { ...inherited(story), ...(story.failure ? { steps: story.taken } : scheduleOf(story)) };
}

/** The same run, with an opt-in property judged or not. */
export function rejudged(story: Story, name: string, judged: boolean): Scenario {
  const { judge = [], expect, ...rest } = inherited(story);
  const [{ description }, { steps, loop }] = [story.scenario, scheduleOf(story)];
  const others = judge.filter((other) => other !== name);
  const violates = expect?.violates === name ? null : expect?.violates;
  // A loop that names no property would be judged on them all.
  const keepsLoop = judged || others.length > 0 || violates;
  return {
    ...rest,
    description,
    steps,
    loop: keepsLoop ? loop : undefined,
    judge: judged ? [...others, name] : others,
    expect: { violates },
  };
}

export function shortened(story: Story, { params, steps, loop }: Scenario): Scenario {
  return { ...inherited(story), description: story.scenario.description, params, steps, loop };
}
