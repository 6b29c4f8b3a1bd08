// The coverage record, and the one function that reads it.

/** Something that a sound model is expected to show: that a field exists, say, or that a choice is taken. */
export interface CoveragePoint {
  /** With `name`, it is what an author lists in `intended`. An `event` is only reported, and bears on no verdict. */
  readonly kind: 'field' | 'state' | 'tag' | 'signal' | 'message' | 'actor' | 'machine' | 'trigger' | 'no' | 'event';
  readonly name: string;
  /** The property that checks nothing while the point is not covered. Without one, no property can be trusted. */
  readonly property?: string;
  /** A sentence for the cause, and then the remedy. */
  readonly reason?: string;
  /** Any one of these facts covers the point. */
  readonly coveredBy: readonly string[];
  /** If set, the point counts only once one of these facts is known. */
  readonly armedBy?: readonly string[];
  /** A few runs may well leave it uncovered in a sound model, so only a complete search can hold it against one. */
  readonly needsSearch?: boolean;
  /** It cannot be meant, so the report offers no words for `intended`. */
  readonly isNeverMeant?: boolean;
}

/** What one search or some runs have come across. It is JSON, and names nothing by a number that only one System knows. */
export interface Coverage {
  readonly points: readonly CoveragePoint[];
  readonly facts: readonly string[];
}

export interface Vacuity extends CoveragePoint {
  /** All that a person is told. */
  readonly message: string;
}

export interface Review {
  /** Why a result without a violation is no pass. */
  readonly vacuous: readonly Vacuity[];
  /** The choices that no actor took, and the events in a chart that no machine handled. */
  readonly neverFired: readonly string[];
  readonly metSpentBudget: boolean;
}

export const MET_SPENT_BUDGET = 'actors wait for a spent budget';

export const mergeCoverage = (all: readonly Coverage[]): Coverage => ({
  points: [...new Map(all.flatMap(({ points }) => points).map((point) => [JSON.stringify(point), point])).values()],
  facts: [...new Set(all.flatMap(({ facts }) => facts))],
});

export const intentionOf = ({ kind, name }: CoveragePoint): string => `${kind} ${name}`;

function explained(point: CoveragePoint): Vacuity {
  const subject = point.property === undefined ? '' : `"${point.property}" checks nothing: `;
  const waiver = `If it is meant, add intended: [${JSON.stringify(intentionOf(point))}] to what system() returns.`;
  return { ...point, message: `${subject}${point.reason}${point.isNeverMeant ? '' : ` ${waiver}`}` };
}

export function reviewOf(coverage: Coverage): Review {
  const facts = new Set(coverage.facts);
  const isKnown = (fact: string): boolean => facts.has(fact);
  const open = coverage.points.filter(
    ({ coveredBy, armedBy }) => !coveredBy.some(isKnown) && (armedBy?.some(isKnown) ?? true),
  );
  // Parts may word one mistake differently, and it is told once.
  const once = [...new Map(open.map((point) => [`${point.property} ${intentionOf(point)}`, point])).values()];
  return {
    vacuous: once.filter(({ kind }) => kind !== 'event').map(explained),
    neverFired: once.filter(({ kind }) => kind === 'event').map(({ name }) => name),
    metSpentBudget: isKnown(MET_SPENT_BUDGET),
  };
}

/** The reason to give for the verdict on one property, if it has checked nothing. */
export function vacuityIn(vacuous: readonly Vacuity[], property: string): string | undefined {
  const own = vacuous.filter((one) => one.property === property);
  return own.length > 0 ? messagesOf(own) : undefined;
}

export const messagesOf = (vacuous: readonly Vacuity[]): string => vacuous.map(({ message }) => message).join(' ');
