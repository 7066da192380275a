import { timingSafeEqual } from 'hono/utils/buffer';
import { RATE_WINDOW_MS, tooOften } from './admission.ts';
import { HttpRefusal } from './refusals.ts';

/** A token this long cannot be guessed over a network. Guesses at it are not counted, so they lock nobody out. */
export const LONG_TOKEN_CHARACTERS = 20;
const GUESSES_PER_MINUTE = 20;

const unauthorised = (cause: string) =>
  new HttpRefusal(401, `${cause}. Ask whoever runs the server for it.`, { 'WWW-Authenticate': 'Bearer' });

/** The check throws unless it is given the token. */
export function tokenCheck(token: string): (given: string) => Promise<void> {
  let guessedAtMs: number[] = [];
  return async (given) => {
    if (!given) throw unauthorised('Uploading to this server needs a token');
    const isRight = await timingSafeEqual(token, given);
    guessedAtMs = guessedAtMs.filter((atMs) => Date.now() - atMs < RATE_WINDOW_MS);
    // The right token is turned away too, or the answer would still tell a guess from it.
    if (guessedAtMs.length >= GUESSES_PER_MINUTE)
      throw tooOften('This server was sent too many wrong tokens');
    if (isRight) return;
    if (token.length < LONG_TOKEN_CHARACTERS) guessedAtMs.push(Date.now());
    throw unauthorised('That upload token is wrong');
  };
}
