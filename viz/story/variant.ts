import type { Story } from '../worker/story.ts';

/**
 * A branch or a variant inherits an expectation only so that the same property is judged.
 * This makes it expect what it does, so that it replays cleanly once saved.
 */
export function asFound(story: Story): Story {
  const { scenario, diagram } = story;
  const violated = diagram.violations.map(({ property }) => property);
  const violates = violated.find((name) => name === scenario.expect?.violates) ?? violated[0] ?? null;
  return { ...story, problem: undefined, scenario: { ...scenario, expect: { violates } } };
}
