// Reads MessagePack, as much of it as the daemon writes. Maps become objects, as in JSON.

const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const TIMESTAMP = -1;

/** Throws unless the bytes are exactly one value. */
export function unpack(bytes) {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let at = 0;

  /** Returns where they start. */
  function pass(count) {
    if ((at += count) > bytes.length) throw new RangeError("MessagePack ends early");
    return at - count;
  }
  const take = (count) => bytes.subarray(pass(count), at);
  const number = (kind, size) => Number(data[`get${kind}`](pass(size)));
  const unsigned = (size) => number(size === 8 ? "BigUint64" : `Uint${8 * size}`, size);
  const signed = (size) => number(size === 8 ? "BigInt64" : `Int${8 * size}`, size);

  function many(count, read) {
    const items = [];
    while (items.length < count) items.push(read());
    return items;
  }
  const map = (count) => Object.fromEntries(many(count, () => [value(), value()]));

  function timestamp(size) {
    if (signed(1) !== TIMESTAMP) throw new RangeError("an unknown MessagePack extension");
    if (size === 4) return new Date(unsigned(4) * 1000);
    const high = unsigned(4);
    if (size === 12) return new Date(high / 1e6 + signed(8) * 1000);
    return new Date((high >>> 2) / 1e6 + ((high & 3) * 2 ** 32 + unsigned(4)) * 1000);
  }

  function value() {
    const head = bytes[pass(1)];
    if (head < 0x80) return head;
    if (head < 0x90) return map(head - 0x80);
    if (head < 0xa0) return many(head - 0x90, value);
    if (head < 0xc0) return text.decode(take(head - 0xa0));
    if (head >= 0xe0) return head - 0x100;
    if (head === 0xc0) return null;
    if (head === 0xc2 || head === 0xc3) return head === 0xc3;
    if (head >= 0xc4 && head <= 0xc6) return take(unsigned(1 << (head - 0xc4)));
    if (head === 0xc7) return timestamp(unsigned(1));
    if (head === 0xca) return number("Float32", 4);
    if (head === 0xcb) return number("Float64", 8);
    if (head >= 0xcc && head <= 0xcf) return unsigned(1 << (head - 0xcc));
    if (head >= 0xd0 && head <= 0xd3) return signed(1 << (head - 0xd0));
    if (head === 0xd6 || head === 0xd7) return timestamp(4 << (head - 0xd6));
    if (head >= 0xd9 && head <= 0xdb) return text.decode(take(unsigned(1 << (head - 0xd9))));
    if (head === 0xdc || head === 0xdd) return many(unsigned(2 << (head - 0xdc)), value);
    if (head === 0xde || head === 0xdf) return map(unsigned(2 << (head - 0xde)));
    throw new RangeError(`MessagePack has no type ${head}`);
  }

  const whole = value();
  if (at < bytes.length) throw new RangeError("MessagePack goes on past its end");
  return whole;
}
