/** True in the build for offline reports, which reuses the dashboard's components but has few of its pages. */
export const IN_REPORT = import.meta.env.MODE === 'report';
