// path, url, buffer, string_decoder, querystring, v8, zlib and crypto, with right and wrong arguments.
import buffer from 'node:buffer';
import crypto from 'node:crypto';
import path from 'node:path';
import querystring from 'node:querystring';
import { StringDecoder } from 'node:string_decoder';
import url from 'node:url';
import v8 from 'node:v8';
import zlib from 'node:zlib';

export function play({ pick, attempt }) {
  const name = () => pick('', '.', 'a/b.txt', '/a/../c/', '../x y#?%.js', 'é\\', 4);
  const address = () =>
    pick('file:///a%20b', 'file:///a%2Fb', 'file://host/a', 'http://u:p@x/y?z=1#h', new URL('file:///c'), 'x', 5);
  const data = () => pick('text', Buffer.from([0xe2, 0x82]), new Uint16Array([1, 2]), 3);
  const encoding = () => pick('utf8', 'hex', 'base64url', 'utf16le', 'none');
  const size = () => pick(0, 1, 3, 2.5, -1, 9, '2', undefined);
  const never = () => {};
  const key = Buffer.alloc(16, 1);
  const calls = {
    resolve: () => path.posix[pick('resolve', 'relative', 'join', 'basename')](name(), name()),
    parse: () => path[pick('parse', 'normalize', 'dirname', 'extname', 'isAbsolute', 'toNamespacedPath')](name()),
    windows: () => path.win32.resolve('C:\\', name()),
    toPath: () => url.fileURLToPath(address()),
    toUrl: () => url.pathToFileURL(name()).href,
    legacyUrl: () => url.format(url.parse(address(), pick(true, false))),
    bytes: () => [
      Buffer.from(data(), encoding()).toString(encoding()),
      buffer.isUtf8(Buffer.from(data())),
      buffer.constants.MAX_LENGTH,
    ],
    decode: () => {
      const decoder = new StringDecoder(encoding());
      return [decoder.write(data()), decoder.end(data())];
    },
    query: () =>
      querystring.parse(querystring.stringify({ a: [name(), name()] }, pick('&', ';')), '&', '=', { maxKeys: size() }),
    serialize: () => v8.deserialize(v8.serialize(new Map([[name(), data()]]))),
    compress: () => zlib.inflateSync(zlib.deflateSync(data(), { level: size() }), { maxOutputLength: size() }),
    wrongCompress: () => zlib.gzip(7, never),
    hash: () =>
      crypto
        .createHash(pick('sha256', 'shake128', 'none'), { outputLength: pick(undefined, 4) })
        .update(data())
        .copy()
        .digest(encoding()),
    hmac: () =>
      crypto
        .createHmac('sha1', pick(key, crypto.createSecretKey(key)))
        .update(data(), encoding())
        .digest('hex'),
    hashStream: () => crypto.createHash('md5').setEncoding('hex').end('text').read(),
    cipher: () => {
      const cipher = crypto
        .createCipheriv('aes-128-gcm', key, key, { authTagLength: pick(undefined, 12, 5) })
        .setAAD(key);
      return [cipher.update(data()), cipher.final(), cipher.getAuthTag()];
    },
    derive: () => crypto.pbkdf2Sync(data(), 'salt', size(), 4, 'sha1'),
    wrongDerive: () => crypto.pbkdf2('a', 'salt', 1, 4, 'none', never),
    wrongDigest: () => crypto.subtle.digest('md5', key).catch((error) => error.name),
    randomBytes: () => crypto.randomBytes(size()).length,
    randomInt: () => typeof crypto.randomInt(size(), pick(2, 2 ** 50, undefined)),
    randomFill: () => {
      const filled = crypto.randomFillSync(new Uint32Array(4), pick(0, 1, 5, '1', undefined), pick(0, 2, 4, undefined));
      return [...filled].map(Boolean);
    },
    randomValues: () =>
      crypto.getRandomValues(pick(new Int16Array(2), new Float32Array(1), new Uint8Array(70_000))).length,
  };
  for (let step = 0; step < 6; step++) {
    const call = pick(...Object.keys(calls));
    if (call !== 'wrongDigest' || step === 5) attempt(call, calls[call]);
  }
}
