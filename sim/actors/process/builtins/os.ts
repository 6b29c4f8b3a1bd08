// `node:os`: one small Linux computer, the same wherever Weft runs.
import { HOME, NULL_DEVICE, TMPDIR } from '../../../devices/disk/volume.ts';
import type { Exports } from '../runtime/bundle.ts';
import type { Realm } from '../runtime/realm.ts';
import { checkOptions } from '../runtime/support.ts';

const MEMORY = 2 ** 33;
const constant =
  <TValue>(value: TValue) =>
  (): TValue =>
    value;

const environment = (realm: Realm): NodeJS.ProcessEnv => realm.require<NodeJS.Process>('process').env;

export const os = (realm: Realm): Exports => ({
  EOL: '\n',
  devNull: NULL_DEVICE,
  tmpdir(): string {
    const env = environment(realm);
    return (env.TMPDIR || env.TMP || env.TEMP || TMPDIR).replace(/(?<=.)\/$/, '');
  },
  homedir: () => environment(realm).HOME ?? HOME,
  machine: constant('x86_64'),
  hostname: constant('localhost'),
  platform: constant('linux'),
  type: constant('Linux'),
  release: constant('6.1.0'),
  arch: constant('x64'),
  endianness: constant('LE'),
  totalmem: constant(MEMORY),
  freemem: constant(MEMORY),
  availableParallelism: constant(1),
  cpus: () => [{ model: 'simulated', speed: 1000, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  userInfo(options: unknown): object {
    checkOptions('os.userInfo', options, [], ['encoding']);
    return { uid: 0, gid: 0, username: 'root', homedir: HOME, shell: '/bin/sh' };
  },
});
