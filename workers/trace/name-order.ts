/** Numbers in names go by value, so that `Stream 9` comes before `Stream 10`. */
export const byName = new Intl.Collator('en', { numeric: true });
