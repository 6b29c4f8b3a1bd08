import { z } from 'zod';

const MAX_FAULTS = 100;

/** A model's parameter that says how often a fault may happen. */
export const budget = (description: string) => z.int().min(0).max(MAX_FAULTS).default(0).describe(description);
