import { type Kysely, sql } from 'kysely';

// Callers' text is kept as json, since neither text nor jsonb can hold every string.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table tasks (
      id uuid primary key,
      caller_id text not null,
      context_id text not null,
      skill text not null,
      opening json not null,
      memory json,
      state text not null,
      status_at timestamptz(3) not null,
      opened_at timestamptz not null default clock_timestamp(),
      last_seq integer not null default 0,
      message_seq integer not null default 0,
      handled_seq integer not null default 1,
      is_cancelled boolean not null default false,
      has_webhooks boolean not null default false,
      epoch integer not null default 1,
      lease_until timestamptz,
      last_report uuid
    );
    create index tasks_by_caller on tasks (caller_id, status_at, id);
    create index tasks_by_context on tasks (caller_id, context_id, opened_at);
    create index tasks_open on tasks (caller_id, lease_until) where lease_until is not null;

    create table task_events (
      task_id uuid not null references tasks on delete cascade,
      seq integer not null,
      kind text not null,
      key text,
      handled_seq integer not null,
      bytes integer not null,
      body json not null,
      primary key (task_id, seq)
    );
    create unique index task_events_by_digest on task_events (key) where kind = 'message';

    create table webhooks (
      task_id uuid not null references tasks on delete cascade,
      id text not null,
      version text not null,
      config json not null,
      origin text not null,
      delivered_seq integer not null,
      failures integer not null default 0,
      epoch integer not null default 0,
      due_at timestamptz default now(),
      primary key (task_id, id)
    );
    create index webhooks_due on webhooks (due_at) where due_at is not null;
  `.execute(db);
}
