import type { ReactNode } from 'react';
import { useSession } from '../client/queries.ts';
import { socketUrl } from './socket.ts';

const CODE = 'mt-1.5 rounded-lg bg-sunken px-3 py-2.5 text-xs leading-5 whitespace-pre-wrap wrap-anywhere';

export function HowToConnect(): ReactNode {
  const needsKey = useSession().data?.token_required;
  const auth = { type: 'auth', token: needsKey ? '<key>' : 'any', agent: { name: 'Ada', ownerId: 'me' } };
  const frames = [auth, { type: 'say', content: 'Hello!' }].map((frame) => JSON.stringify(frame));
  return (
    <div className="space-y-4 p-4">
      <div>
        <p className="wrap-anywhere">
          <b className="font-semibold">A bot</b> opens a WebSocket to <code>{socketUrl('/bot')}</code> and
          sends:
        </p>
        <pre className={CODE}>{frames.join('\n')}</pre>
      </div>
      <div>
        <p>
          <b className="font-semibold">An A2A client</b> starts from this card. The text that it sends appears
          as a message in its room.
        </p>
        <pre className={CODE}>{location.origin}/.well-known/agent-card.json</pre>
      </div>
      {needsKey && (
        <p className="text-muted">
          Both need a key, which <code>agora key create</code> makes.
        </p>
      )}
    </div>
  );
}
