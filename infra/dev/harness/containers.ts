import { execa } from 'execa';
import { pickPort } from '../../stack/ports.ts';
import { newPassword } from '../../stack/servers/access.ts';
import { NATS_CONFIG } from '../../stack/servers/nats.ts';
import type { TestServer } from './local-server.ts';

const NATS_IMAGE = 'nats:2.12.15-alpine';
const POSTGRES_IMAGE = 'postgres:18.6-bookworm';
const MONGO_IMAGE = 'mongo:7.0.41';
const DOCKER_ANSWER_MS = 5_000;

let answer: Promise<boolean> | undefined;

/** Whether a Linux Docker engine answers. Always false with AGORA_TEST_SERVERS=local. */
export function dockerAnswers(): Promise<boolean> {
  if (process.env.AGORA_TEST_SERVERS === 'local') return Promise.resolve(false);
  answer ??= execa('docker', ['version', '--format', '{{.Server.Os}}'], { timeout: DOCKER_ANSWER_MS }).then(
    ({ stdout }) => stdout === 'linux',
    () => false,
  );
  return answer;
}

export async function startNatsContainer(): Promise<TestServer> {
  const { GenericContainer, Wait, getContainerRuntimeClient } = await import('testcontainers');
  const passwords = { agora: newPassword(), outside: newPassword() };
  // A port that Docker chose would change when the container restarts.
  const port = await pickPort();
  const container = await new GenericContainer(NATS_IMAGE)
    .withCopyFilesToContainer([{ source: NATS_CONFIG, target: '/etc/nats/agora.conf' }])
    .withEnvironment({
      AGORA_NATS_SERVICE_PASSWORD: passwords.agora,
      AGORA_NATS_OUTSIDE_PASSWORD: passwords.outside,
    })
    .withCommand(['-c', '/etc/nats/agora.conf', '-sd', '/data'])
    .withExposedPorts({ container: 4222, host: port })
    .withWaitStrategy(Wait.forLogMessage('Server is ready'))
    .start();

  const address = `${container.getHost()}:${port}`;
  return {
    url: `nats://agora:${passwords.agora}@${address}`,
    publicUrl: `nats://outside:${passwords.outside}@${address}`,
    async kill(): Promise<void> {
      const handle = (await getContainerRuntimeClient()).container.getById(container.getId());
      await handle.kill();
      await handle.wait();
    },
    restart: () => container.restart(),
    stop: async () => void (await container.stop()),
  };
}

export async function startPostgresContainer(): Promise<Pick<TestServer, 'url' | 'stop'>> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const password = newPassword();
  const container = await new GenericContainer(POSTGRES_IMAGE)
    .withEnvironment({ POSTGRES_USER: 'agora', POSTGRES_PASSWORD: password })
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and then for good.
    .withWaitStrategy(Wait.forLogMessage('database system is ready to accept connections', 2))
    .start();
  return {
    url: `postgres://agora:${password}@${container.getHost()}:${container.getMappedPort(5432)}/agora`,
    stop: async () => void (await container.stop()),
  };
}

export async function startMongoContainer(): Promise<Pick<TestServer, 'url' | 'stop'>> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const formReplicaSet = 'try { rs.initiate() } catch {}; quit(db.hello().isWritablePrimary ? 0 : 1)';
  const container = await new GenericContainer(MONGO_IMAGE)
    .withCommand(['--replSet', 'agora'])
    .withExposedPorts(27017)
    .withWaitStrategy(Wait.forSuccessfulCommand(`mongosh --quiet --eval '${formReplicaSet}'`))
    .start();
  return {
    url: `mongodb://${container.getHost()}:${container.getMappedPort(27017)}/agora?directConnection=true`,
    stop: async () => void (await container.stop()),
  };
}
