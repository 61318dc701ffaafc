/** The names that `guard.off` takes. */
export const guardNames = ['git-force-push', 'self-protection'] as const;

export type GuardName = (typeof guardNames)[number];
