import { testScenarios } from '../sim/vitest.ts';

testScenarios('../scenarios');
