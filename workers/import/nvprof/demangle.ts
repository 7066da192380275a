import type { Strings } from '../cuda/strings.ts';

const MANGLED = /^_Z\w/;
/** Longer than any that a compiler writes for a kernel. */
const MAX_CHARACTERS = 1 << 15;

/** Spells out the C++ names among the strings. One that cannot be parsed stays as it is. */
export async function demangleStrings(strings: Strings): Promise<void> {
  for (const id of strings.ids()) {
    const name = strings.text(id)!;
    if (!MANGLED.test(name) || name.length > MAX_CHARACTERS) continue;
    const { demangle_any: demangle } = await import('gecko-profiler-demangle');
    strings.setText(id, demangle(name));
  }
}
