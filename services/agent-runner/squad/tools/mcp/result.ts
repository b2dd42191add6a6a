/** Converts the result of an MCP call to text. Binary content is replaced by a note that describes it. */
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { parseJson } from '#contracts';

export function resultText({ content, structuredContent }: CallToolResult): string {
  const texts = content.map(blockText);
  // Add the structured content only if no text block repeats it already, as the protocol asks servers to do.
  if (structuredContent && !texts.some((text) => isDeepStrictEqual(parseJson(text), structuredContent))) {
    texts.push(JSON.stringify(structuredContent));
  }
  return texts.join('\n') || '{}';
}

function blockText(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `[Link: ${listed(block.title, block.name, block.uri, block.mimeType, block.description)}]`;
    case 'resource': {
      const { resource } = block;
      const name = listed(resource.uri, resource.mimeType);
      return 'text' in resource ? `[Resource: ${name}]\n${resource.text}` : leftOut(name, resource.blob);
    }
    default:
      return leftOut(listed(block.type, block.mimeType), block.data);
  }
}

function leftOut(name: string, base64: string): string {
  return `[Left out, since it is not text: ${name}, ${Buffer.byteLength(base64, 'base64')} bytes]`;
}

function listed(...facts: (string | undefined)[]): string {
  return facts.filter(Boolean).join(', ');
}
