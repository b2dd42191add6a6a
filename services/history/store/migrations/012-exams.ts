import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table tournaments add is_comparison boolean not null default false;
    create table exams (like tournaments including all);

    create table exam_positions (
      exam_id uuid not null,
      number integer not null,
      position json not null,
      primary key (exam_id, number)
    );

    create table exam_answers (
      exam_id uuid not null,
      number integer not null,
      agent text collate "C" not null,
      config_id text not null,
      moves text not null,
      level integer not null,
      theme text not null,
      outcome text not null,
      is_reusable boolean not null,
      model text,
      reader_version integer,
      latency_ms double precision not null,
      started_at timestamptz not null,
      answer text not null,
      primary key (exam_id, number, agent)
    );
    create index on exam_answers (config_id, moves) where is_reusable;
    create index on exam_answers (config_id, started_at) where is_reusable and model is not null;

    create table exam_unscored_calls (
      attempt_id uuid primary key,
      exam_id uuid not null,
      event text not null
    );

    create table exam_tallies (
      exam_id uuid not null,
      agent text not null,
      config_id text not null,
      tally json not null,
      primary key (exam_id, agent)
    );
    create index on exam_tallies (config_id);
  `.execute(db);
}
