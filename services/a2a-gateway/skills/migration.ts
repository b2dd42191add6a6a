export const SKILL_MIGRATIONS = {};
