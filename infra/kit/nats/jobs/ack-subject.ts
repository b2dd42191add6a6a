const V1_TOKENS = 9;

/**
 * Reads the reply subject of a JetStream delivery, `$JS.ACK.<stream>.<consumer>.<deliveries>.<sequence>.…`.
 * Its v2 form has a domain and an account's hash before the stream.
 */
export function parseAckSubject(subject = ''): { deliveries: number; seq: number } {
  const tokens = subject.split('.');
  const [deliveries, seq] = tokens.slice(tokens.length > V1_TOKENS ? 6 : 4);
  return { deliveries: Number(deliveries) || 0, seq: Number(seq) || 0 };
}
