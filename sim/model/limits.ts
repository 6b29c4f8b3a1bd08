/** What Weft reads, well above real use. docs/scenarios.md states these. */
export const LIMITS = {
  fileBytes: 16 * 2 ** 20,
  nesting: 64,
  steps: 100_000,
  /** Numbers, strings, lists and objects, over all parameters. */
  parameterValues: 200_000,
} as const;
