/** Writes the GGUF format. The library serialises the metadata, but has no writer for tensors. */
import {
  GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from '@huggingface/gguf';

const GGUF_VERSION = 3;
const ALIGNMENT_BYTES = 32;

export type Metadata = Record<string, { type: GGUFValueType; subType?: GGUFValueType; value: unknown }>;

export interface Tensor {
  name: string;
  /** The tensor's dimensions, with the length of a row first. */
  shape: number[];
  values: number[];
}

export function encodeGguf(metadata: Metadata, tensors: Tensor[]): Buffer {
  const counts = {
    version: { type: GGUFValueType.UINT32, value: GGUF_VERSION },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
  };
  // The metadata gets no padding, because the index of the tensors must follow it directly.
  const header = [serializeGgufMetadata({ ...counts, ...metadata } as GGUFTypedMetadata, { alignment: 1 })];
  const data: Buffer[] = [];
  let offset = 0;
  for (const tensor of tensors) {
    const bytes = padded(bytesOf(Float32Array.from(tensor.values)));
    header.push(indexEntry(tensor, offset));
    data.push(bytes);
    offset += bytes.length;
  }
  return Buffer.concat([padded(Buffer.concat(header)), ...data]);
}

function indexEntry({ name, shape }: Tensor, offset: number): Buffer {
  const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
  const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
  return Buffer.concat([
    uint64(Buffer.byteLength(name)),
    Buffer.from(name),
    uint32(shape.length),
    ...shape.map(uint64),
    uint32(GGMLQuantizationType.F32),
    uint64(offset),
  ]);
}

function bytesOf({ buffer }: ArrayBufferView): Buffer {
  return Buffer.from(buffer);
}

function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT_BYTES) * ALIGNMENT_BYTES);
}
