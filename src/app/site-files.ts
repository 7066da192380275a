/** The build writes this list beside the page. */
export const SITE_FILES = 'site-files.json';

export interface SiteFiles {
  readonly version: string;
  readonly assets: readonly string[];
}
