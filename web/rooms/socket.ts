import {
  type BotCommand,
  type PlaygroundEvent,
  playgroundEventSchema,
  type SpectatorCommand,
} from '#contracts';

export interface Socket {
  send(command: BotCommand | SpectatorCommand): void;
  /** Closes the socket. No listener is called afterwards, not even `onClose`. */
  close(): void;
}

export interface SocketListeners {
  onOpen(): void;
  onEvent(event: PlaygroundEvent): void;
  onClose(): void;
}

export function socketUrl(path: string): string {
  return `${location.origin.replace(/^http/, 'ws')}${path}`;
}

export function openSocket(path: '/bot' | '/spectate', listeners: SocketListeners): Socket {
  const socket = new WebSocket(socketUrl(path));
  socket.onopen = listeners.onOpen;
  socket.onclose = listeners.onClose;
  socket.onmessage = ({ data }) => {
    // Ignore events that this page does not know.
    const event = playgroundEventSchema.safeParse(JSON.parse(data));
    if (event.success) listeners.onEvent(event.data);
  };
  return {
    send: (command) => socket.send(JSON.stringify(command)),
    close(): void {
      Object.assign(socket, { onopen: null, onmessage: null, onclose: null });
      socket.close();
    },
  };
}
