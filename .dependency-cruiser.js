// Which way imports run. `npm run lint` checks it, and type imports count.
import { builtinModules } from 'node:module';

/** From the bottom up: a folder imports only from itself and from those before it. */
const TOP = ['sim', 'models', 'viz', 'notebooks-md'];
const SIM = ['model', 'kernel', 'devices', 'actors', 'audit', 'trace', 'explore', 'check', 'report', 'node', 'cli'];

/** The files that lie directly in sim. They stand above the engine, and below what loads models and runs commands. */
const ENTRY = '^sim/[^/]+$';
const VIEWER_ENTRY = '^sim/viewer\\.ts$';
const PACKAGE = '(^|/)node_modules/';

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const topRules = TOP.map((folder, at) =>
  rule(
    `${folder}-imports-downwards`,
    { path: `^${folder}/` },
    { dependencyTypes: ['local'], pathNot: [`^(${TOP.slice(0, at + 1).join('|')})/`, PACKAGE] },
  ),
);

const simRules = SIM.map((folder, at) =>
  rule(
    `sim-${folder}-imports-downwards`,
    { path: `^sim/${folder}/` },
    {
      path: '^sim/',
      pathNot: [`^sim/(${SIM.slice(0, at + 1).join('|')})/`, ...(at >= SIM.indexOf('node') ? [ENTRY] : [])],
    },
  ),
);

export default {
  forbidden: [
    ...topRules,
    ...simRules,
    rule('sim-folders-have-a-layer', { path: '^sim/.+/', pathNot: `^sim/(${SIM.join('|')})/` }, {}),
    rule('no-cycles', {}, { circular: true }),
    rule('kernel-knows-no-xstate', { path: '^sim/kernel/' }, { path: `${PACKAGE}xstate/`, reachable: true }),
    rule('explore-is-handed-its-system', { path: '^sim/explore/' }, { path: '^sim/actors/' }),
    rule('models-use-public-entries', { path: '^models/' }, { path: ['^sim/.+/', VIEWER_ENTRY] }),
    rule('viewer-uses-one-entry', { path: '^viz/' }, { path: '^sim/', pathNot: VIEWER_ENTRY }),
    rule('inspector-only-in-node', { path: '^sim/', pathNot: '^sim/node/' }, { path: '^inspector' }),
    // The viewer finds the built-in models by their names, so no import leads to them.
    rule(
      'viewer-loads-nothing-of-node',
      { path: ['^viz/', '^models/[^/]+/[^/]+\\.model\\.ts$'], pathNot: '^viz/vite' },
      { path: `^(node:|(${builtinModules.join('|')})$)`, reachable: true },
    ),
    rule('no-unresolved', { path: '^sim/' }, { couldNotResolve: true }),
  ],
  options: {
    // dependency-cruiser cannot use TypeScript 7, which has no JavaScript API for it.
    parser: 'swc',
    doNotFollow: { path: PACKAGE },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
    skipAnalysisNotInRules: true,
  },
};
