/** Under npm, one Ctrl-C arrives twice. Two SIGINTs this close together count as one. */
export const SAME_SIGNAL_MS = 500;

/** `agora down --force` sends this signal, and so does Ctrl-\ in a terminal. */
export const FORCE_SIGNAL = 'SIGQUIT';
