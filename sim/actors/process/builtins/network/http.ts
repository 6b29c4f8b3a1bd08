// `node:http`. Its constants, such as STATUS_CODES, are copied from Node's as the module is completed.
import type { Exports } from '../../runtime/bundle.ts';
import { running } from '../../runtime/running.ts';
import { ClientRequest } from './http-client.ts';
import { Server, ServerResponse } from './http-server.ts';
import { incomingClass } from './incoming.ts';
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from './outgoing.ts';

export const http = (): Exports => ({
  IncomingMessage: incomingClass(running().require<typeof import('node:stream')>('stream').Readable),
  OutgoingMessage,
  ClientRequest,
  ServerResponse,
  Server,
  createServer: (...values: unknown[]) => new Server(...values),
  request: (...values: unknown[]) => new ClientRequest(...values),
  get: (...values: unknown[]) => new ClientRequest(...values).end(),
  validateHeaderName,
  validateHeaderValue,
});
