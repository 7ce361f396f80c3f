/** Codex's estimate, which replies and budgets share. */
export const BYTES_PER_TOKEN = 4
