/* JSON as people write it in settings files: with comments and trailing commas. */
#ifndef BASE_JSONC_H
#define BASE_JSONC_H

/* Blanks the comments and trailing commas in place. Every other byte keeps its offset and line. */
void jsonc_blank(char *text);

/*
 * The line of the member that a NULL-ended list of keys leads to in valid, blanked JSON, or of the
 * last member on the way that exists.
 */
int jsonc_line(const char *text, const char *const *keys);

#endif
