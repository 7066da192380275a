import type { Notices, NoticeText } from '../../trace/notices.ts';
import type { Strings } from '../cuda/strings.ts';

const MANGLED = /^_Z\w/;
const MAX_CHARACTERS = 1 << 20;

const HUGE_NAME: NoticeText = {
  code: 'huge-name',
  message: 'A C++ name spells out to over a million characters. It and the later ones are left mangled.',
};

/** Spells out the C++ names among the strings. One that cannot be parsed stays as it is. */
export async function demangleStrings(strings: Strings, notices: Notices): Promise<void> {
  for (const id of strings.ids()) {
    const mangled = strings.text(id)!;
    if (!MANGLED.test(mangled)) continue;
    const name = (await import('gecko-profiler-demangle')).demangle_any(mangled);
    // A name can double with every few characters, and each such one takes seconds.
    if (name.length > MAX_CHARACTERS) return notices.add(HUGE_NAME);
    // The library gives back what it cannot parse without the underscore.
    if (name !== mangled.slice(1)) strings.setText(id, name);
  }
}
