import type { Notices, NoticeText } from '../../trace/notices.ts';
import type { Strings } from '../cuda/strings.ts';

const MANGLED = /^_Z\w/;
const MAX_CHARACTERS = 1 << 20;
const MAX_CHARACTERS_IN_ALL = 1 << 26;

const HUGE_NAME: NoticeText = {
  code: 'huge-name',
  message: 'C++ names spell out to millions of characters, so some are left mangled.',
};

/** Gives nothing for a name that outgrows the library's memory, which the build caps. */
async function demangled(mangled: string): Promise<string | undefined> {
  const { demangle_any } = await import('gecko-profiler-demangle');
  try {
    return demangle_any(mangled);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return undefined;
    throw error;
  }
}

/** Spells out the C++ names among the strings. One that cannot be parsed stays as it is. */
export async function demangleStrings(strings: Strings, notices: Notices): Promise<void> {
  let charactersLeft = MAX_CHARACTERS_IN_ALL;
  for (const id of strings.ids()) {
    const mangled = strings.text(id)!;
    if (!MANGLED.test(mangled)) continue;
    const name = await demangled(mangled);
    if (name === undefined || name.length > Math.min(MAX_CHARACTERS, charactersLeft))
      return notices.add(HUGE_NAME);
    charactersLeft -= name.length;
    // The library gives back what it cannot parse without the underscore.
    if (name !== mangled.slice(1)) strings.setText(id, name);
  }
}
