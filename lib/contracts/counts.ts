export const formatCount = (count: number) => count.toLocaleString('en');

/** "1 email", "5,000 emails". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
