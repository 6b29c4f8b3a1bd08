import '../styles/palette.css';
import '../styles/base.css';
import '../styles/shell.css';
import { onFileDrop } from '../files.ts';
import { onHostChange } from '../host.ts';
import { complain } from '../notice.ts';
import { Shell } from './shell.ts';

const shell = new Shell();

addEventListener('hashchange', () => shell.route());
addEventListener('keydown', (event) => shell.page?.onKey?.(event));
addEventListener('unhandledrejection', ({ reason }) => complain(reason));
onFileDrop((files) => shell.openFiles(files));
onHostChange((change) => (change.problem ? complain(change.problem) : shell.page?.onHostChange?.(change)));

shell.drawHeader();
shell.start();
