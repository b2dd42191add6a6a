import { createHash } from 'node:crypto';

/** The longest tool name. Providers accept 64 characters, and the Agent SDK adds its server's name as a prefix. */
const MAX_NAME_CHARS = 48;
const HASH_CHARS = 6;

/**
 * Gives each tool a unique name that every provider accepts. The same tools get the same names in every turn. The
 * names of Agora's own tools have no underscore, so `<server>_<tool>` never collides with them.
 */
export function withDistinctNames<Named extends { name: string }>(tools: readonly Named[]): Named[] {
  const taken = new Set<string>();
  return tools.map((tool) => {
    // Collapse other characters into single underscores, because the Agent SDK splits a name at a double underscore.
    const plain = tool.name.replace(/[^A-Za-z0-9-]+/g, '_').replace(/^(?![A-Za-z])/, 'mcp');
    let name = plain;
    for (let attempt = 0; name.length > MAX_NAME_CHARS || taken.has(name); attempt++) {
      const hash = createHash('sha256').update(`${attempt} ${tool.name}`).digest('hex');
      const start = plain.slice(0, MAX_NAME_CHARS - HASH_CHARS - 1).replace(/_$/, '');
      name = `${start}_${hash.slice(0, HASH_CHARS)}`;
    }
    taken.add(name);
    return { ...tool, name };
  });
}
