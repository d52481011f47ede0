/** How much of a message is read: all of it, unless that passes the reader's limits. The fullest comes first. */
export const DEPTHS = ['whole', 'header', 'envelope'] as const;
export type Depth = (typeof DEPTHS)[number];

export const shallowerOf = (one: Depth = 'whole', other: Depth = 'whole') =>
  DEPTHS.indexOf(one) > DEPTHS.indexOf(other) ? one : other;

const TOO_COSTLY = 'The message could not be read within the limits on time and memory';

export const DEPTH_PROBLEMS = {
  header: `${TOO_COSTLY}, so only its header was read. All of it is in the raw message.`,
  envelope: `${TOO_COSTLY}, and neither could its header. All of it is in the raw message.`,
};
