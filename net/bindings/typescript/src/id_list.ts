// Run-length coding of unit ids in any order. A run of consecutive ids costs a few bytes.
import { expect, MAX_UNITS, unzigzag, zigzag } from "./protocol.ts";

export function packIds(ids: ArrayLike<number>): Uint8Array {
  const bytes: number[] = [];
  // A number can have 33 bits, which is more than the bit operators take.
  const put = (number: number) => {
    for (; number >= 128; number = Math.floor(number / 128)) bytes.push(128 + (number % 128));
    bytes.push(number);
  };
  for (let at = 0, next = 0; at < ids.length;) {
    let length = 1;
    while (at + length < ids.length && ids[at + length] === ids[at] + length) ++length;
    put(2 * zigzag(ids[at] - next) + (length > 1 ? 1 : 0));
    if (length > 1) put(length - 1);
    next = ids[at] + length;
    at += length;
  }
  return Uint8Array.from(bytes);
}

export function unpackIds(bytes: Uint8Array): number[] {
  const ids: number[] = [];
  let at = 0;
  const take = () => {
    for (let number = 0, scale = 1; ; scale *= 128) {
      expect(at < bytes.length && scale < 2 ** 35, "an id list is malformed");
      number += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return number;
    }
  };
  for (let next = 0; at < bytes.length;) {
    const head = take(),
      length = head % 2 === 1 ? take() + 1 : 1;
    expect(ids.length + length <= MAX_UNITS, "an id list is too long");
    next += unzigzag(Math.floor(head / 2));
    for (let index = 0; index < length; ++index) ids.push(next++ >>> 0);
  }
  return ids;
}
