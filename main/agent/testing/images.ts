import { crc32, deflateSync } from 'node:zlib';

function chunk(name: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(name), data]);
  const frame = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  frame.writeUInt32BE(data.length);
  frame.writeUInt32BE(crc32(body), frame.length - 4);
  return frame;
}

/** A PNG with a gradient. Each size gives other bytes. */
export function png(width = 40, height = 30): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const pixels = Array.from({ length: width }, (_, x) => [(255 * x) / width, 130, width % 256]);
  const row = Buffer.from([0, ...pixels.flat()]);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(Array(height).fill(row)))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
