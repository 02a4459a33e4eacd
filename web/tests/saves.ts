// The least that makes a level.dat.

import { gzipSync } from "node:zlib";

type Tags = { [name: string]: string | number | bigint | Tags };

/** A number's bytes in the edition's order. */
function whole(value: number | bigint, bytes: number, isJava: boolean): Buffer {
  const buffer = Buffer.alloc(8);
  buffer.writeBigInt64LE(BigInt(value));
  return isJava ? buffer.subarray(0, bytes).reverse() : buffer.subarray(0, bytes);
}

function tag(name: string, value: Tags[string], isJava: boolean): Buffer {
  const text = (text: string) => [whole(Buffer.byteLength(text), 2, isJava), Buffer.from(text)];
  const named = (type: number, ...body: Buffer[]) => Buffer.concat([Buffer.of(type), ...text(name), ...body]);
  if (typeof value === "number") return named(3, whole(value, 4, isJava));
  if (typeof value === "bigint") return named(4, whole(value, 8, isJava));
  if (typeof value === "string") return named(8, ...text(value));
  return named(10, ...Object.entries(value).map((entry) => tag(...entry, isJava)), Buffer.of(0));
}

export const javaFile = (tags: Tags) => gzipSync(tag("", tags, true));

export function bedrockFile(tags: Tags): Buffer {
  const root = tag("", tags, false);
  return Buffer.concat([whole(10, 4, false), whole(root.length, 4, false), root]);
}

export function generator(seed: bigint, settings: string): Tags {
  const biome_source = { type: "minecraft:multi_noise", preset: "minecraft:overworld" };
  const generator = { type: "minecraft:noise", settings: `minecraft:${settings}`, biome_source };
  return { seed, dimensions: { "minecraft:overworld": { generator } } };
}
