// The files in `programs` were saved by the release that they are named after. Only their paths to the models differ.
import { testScenarios } from '../../../../sim/vitest.ts';

testScenarios('programs');
